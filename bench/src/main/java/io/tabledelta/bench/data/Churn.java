package io.tabledelta.bench.data;

/**
 * How two tables differ, in percent.
 *
 * @param old the size of the old table, of the nominal number of rows
 * @param added the New rows, of the nominal number of rows
 * @param deleted the Deleted rows, of the old table
 * @param changed the Changed rows, of the old table
 */
public record Churn(int old, int added, int deleted, int changed) {
  public static final Churn NONE = new Churn(100, 0, 0, 0);
  public static final Churn USUAL = changed(3);
  public static final Churn ALL_CHANGED = new Churn(100, 0, 0, 100);
  public static final Churn ALL_NEW = new Churn(0, 100, 0, 0);
  public static final Churn ALL_REPLACED = new Churn(100, 100, 100, 0);

  /** This share changed, beside 1% new and 1% deleted. */
  public static Churn changed(int percent) {
    return new Churn(100, 1, 1, percent);
  }
}
