package io.tabledelta.connectors.evidence;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * How a column's sum gets from one side to the other.
 *
 * @param figures null if the column is masked
 */
public record Total(String column, boolean balances, @Nullable Figures figures) {
  /**
   * Exact sums. Each side's is taken over all its rows, whatever their verdicts, so the two meet
   * only if the cells that were called equal are.
   *
   * @param changed new less old, over the changed cells
   * @param tolerated new less old, over the cells that an option let pass
   */
  public record Figures(
      BigDecimal older,
      BigDecimal added,
      BigDecimal deleted,
      BigDecimal changed,
      BigDecimal tolerated,
      BigDecimal newer) {

    /** What the new total has beyond old + new - deleted + changed + tolerated. */
    public BigDecimal unexplained() {
      return newer.subtract(older.add(added).subtract(deleted).add(changed).add(tolerated));
    }
  }
}
