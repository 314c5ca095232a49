package io.tabledelta.match;

/** What matching found for a row. Bytes, since every row has one. */
final class Link {
  /** No row of the other side has its key. */
  static final byte ALONE = 0;

  /** It has a partner, whose values may differ. */
  static final byte PAIRED = 1;

  /** A new row that a {@link Sieve} found to be the same as its partner. */
  static final byte IDENTICAL = 2;

  /** A new row that gave way to a later one with its key. */
  static final byte SUPERSEDED = 3;

  /** A new row that was set aside for sharing its key. */
  static final byte DUPLICATE = 4;

  private Link() {}
}
