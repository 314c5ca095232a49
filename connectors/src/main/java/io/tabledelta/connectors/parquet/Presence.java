package io.tabledelta.connectors.parquet;

/** Which rows of a flat column's page have a value, and where that lies among the values. */
final class Presence {
  /** For a page without NULLs, of any size. */
  static final Presence ALL = new Presence(new long[0]);

  /**
   * A word for every 32 rows: its low half tells which are present, its high half how many were
   * before them. A last word has only the count.
   */
  private final long[] words;

  private Presence(long[] words) {
    this.words = words;
  }

  /** Takes over words that have only their low halves. */
  static Presence of(long[] words, int rows) {
    long before = 0;
    for (int i = 0; i < words.length; i++) {
      int present = Long.bitCount(words[i]);
      words[i] |= before << Integer.SIZE;
      before += present;
    }
    return before == rows ? ALL : new Presence(words);
  }

  boolean isAll() {
    return words.length == 0;
  }

  /** Where some rows are NULL: 1 if this one has a value, else 0. */
  int bit(int row) {
    return ((int) words[row >>> 5] >>> row) & 1;
  }

  /** How many values lie before a row, or before the end. */
  int position(int row) {
    if (isAll()) {
      return row;
    }
    long word = words[row >>> 5];
    return (int) (word >>> Integer.SIZE) + Integer.bitCount((int) word & ~(-1 << row));
  }

  /** The row of the value at this position, which is known to be {@code least} or later. */
  int row(int position, int least) {
    if (isAll()) {
      return position;
    }
    int index = least >>> 5;
    while (words[index + 1] >>> Integer.SIZE <= position) {
      index++;
    }
    int bits = (int) words[index];
    for (long before = words[index] >>> Integer.SIZE; before < position; before++) {
      bits &= bits - 1;
    }
    return index * Integer.SIZE + Integer.numberOfTrailingZeros(bits);
  }

  /**
   * Puts {@code shift} plus each row of a range that has a value into {@code rows}, from {@code at}
   * on. Returns where they end.
   */
  int list(int from, int to, int shift, int[] rows, int at) {
    int next = at;
    for (int first = from; first < to; first += Integer.SIZE) {
      int bits = bits(first) & (-1 >>> Math.max(0, first + Integer.SIZE - to));
      for (; bits != 0; bits &= bits - 1) {
        rows[next++] = shift + first + Integer.numberOfTrailingZeros(bits);
      }
    }
    return next;
  }

  /** The position of a row's value, or -1 for a NULL. */
  int locate(int row) {
    return isAll() ? row : position(row) | (bit(row) - 1);
  }

  /**
   * Sets {@code positions[i + shift]} to the position of the row {@code offset + rows[i]}, or to -1
   * for a NULL. From one row to the next, it need not count.
   */
  void locate(int offset, int[] rows, int from, int to, int[] positions, int shift) {
    for (int i = from, next = -1, position = 0; i < to; i++) {
      int row = offset + rows[i];
      if (row != next) {
        position = position(row);
      }
      int present = bit(row);
      positions[i + shift] = position | (present - 1);
      position += present;
      next = row + 1;
    }
  }

  /** How many of {@code count} rows come before the first that is NULL on one side only. */
  int countAlike(int row, Presence other, int otherRow, int count) {
    if (isAll() && other.isAll()) {
      return count;
    }
    for (int done = 0; done < count; done += Integer.SIZE) {
      int difference = bits(row + done) ^ other.bits(otherRow + done);
      if (difference != 0) {
        return Math.min(count, done + Integer.numberOfTrailingZeros(difference));
      }
    }
    return count;
  }

  private int bits(int row) {
    if (isAll()) {
      return -1;
    }
    long both = (words[row >>> 5] & 0xFFFF_FFFFL) | words[(row >>> 5) + 1] << Integer.SIZE;
    return (int) (both >>> (row & 31));
  }
}
