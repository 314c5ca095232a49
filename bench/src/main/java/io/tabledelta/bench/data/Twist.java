package io.tabledelta.bench.data;

/** Something done to every row of the new table that is no change to whoever compares them. */
public enum Twist {
  NONE,
  /** The rows are in random order. */
  SHUFFLED,
  /** The columns are in reverse order. */
  REORDERED,
  /** TRUE for true, 1234.5000 for 1234.50 and 31.01.2024 for 2024-01-31. */
  RESPELLED,
  /** Every amount is a cent higher. */
  DRIFTED,
  /** Every timestamp is a day later. */
  RESTAMPED;

  boolean respells() {
    return this == RESPELLED;
  }

  /** Whether such a column's values differ in every row. */
  public boolean alters(Content content) {
    return (this == DRIFTED && content == Content.AMOUNT)
        || (this == RESTAMPED && content == Content.TIMESTAMP);
  }
}
