package io.tabledelta.match;

import io.tabledelta.change.Marks;

/** What matching found for a row, as one of its {@link Marks}. */
final class Link {
  /** No row of the other side has its key. */
  static final int ALONE = 1;

  /** It has a partner, whose values may differ. */
  static final int PAIRED = 2;

  /** A new row that a {@link UnchangedFilter} found to be the same as its partner. */
  static final int IDENTICAL = 4;

  /** A new row that gave way to a later one with its key. */
  static final int SUPERSEDED = 8;

  /** A new row that was set aside for sharing its key. */
  static final int DUPLICATE = 16;

  /**
   * Beside {@link #PAIRED}: an old row that is to be copied, since it may differ from its partner.
   */
  static final int DOUBTFUL = 32;

  /** Every row has one of these. */
  static final int ANY = 0xFF;

  private Link() {}

  /**
   * The link of two rows whose fingerprints differ in these bits. A branch would be mispredicted.
   */
  static int ofPair(long difference) {
    return IDENTICAL ^ ((IDENTICAL ^ PAIRED) & (int) ((difference | -difference) >> 63));
  }

  /** The links of a side's rows that may be in a stream other than Unchanged. */
  static int ofChanges(boolean isOld) {
    return isOld ? DOUBTFUL | ALONE : ANY & ~IDENTICAL;
  }
}
