package io.tabledelta.column;

import io.tabledelta.memory.Memory;

/**
 * The rows of a stored column from {@code offset} on, compared a whole stretch of bytes at a time.
 *
 * @param encoding equal for two columns of one type only if equal bytes are equal cells
 */
public record StoredRows(StoredColumn column, int offset, Object encoding) implements Undecoded {
  /** The encoding of values that are stored just as cells hold them. */
  public static final Object PLAIN = "plain";

  private static final int BITS_AT_ONCE = 56;

  @Override
  public boolean markUnlike(int row, Undecoded other, int otherRow, int count, boolean[] unlike) {
    if (!(other instanceof StoredRows theirs
        && column.shape() == theirs.column.shape()
        && column.width() == theirs.column.width()
        && encoding.equals(theirs.encoding))) {
      return false;
    }
    if (!haveEqualValues(row, theirs, otherRow, count)) {
      for (int i = 0; i < count; i++) {
        unlike[row + i] |= !haveEqualValues(row + i, theirs, otherRow + i, 1);
      }
    }
    if ((column.validity() | theirs.column.validity()) != 0) {
      markNulls(row, theirs, otherRow, count, unlike);
    }
    return true;
  }

  private boolean haveEqualValues(int row, StoredRows other, int otherRow, int count) {
    long ours = value(row);
    long theirs = other.value(otherRow);
    if (column.shape() != StoredColumn.Shape.BYTES) {
      return Memory.equal(ours, theirs, (long) column.width() * count);
    }
    long start = Memory.getInt(ours);
    long otherStart = Memory.getInt(theirs);
    long length = Memory.getInt(ours + 4L * count) - start;
    // In a mapped file, offsets that were checked may have been overwritten since.
    return haveEqualLengths(ours, theirs, count, start - otherStart)
        && holds(start, length)
        && other.holds(otherStart, length)
        && (length == 0
            || Memory.equal(column.data() + start, other.column.data() + otherStart, length));
  }

  /** Whether the offsets all lie one distance apart. Looks at two at a time. */
  private static boolean haveEqualLengths(long ours, long theirs, int count, long distance) {
    long twice = distance + (distance << 32);
    long last = 4L * (count - 1);
    long faults = (Memory.getLong(ours + last) - Memory.getLong(theirs + last)) ^ twice;
    for (long at = 0; at < last; at += Long.BYTES) {
      faults |= (Memory.getLong(ours + at) - Memory.getLong(theirs + at)) ^ twice;
    }
    return faults == 0;
  }

  private boolean holds(long start, long length) {
    return (start | length | (column.dataSize() - start - length)) >= 0;
  }

  private long value(int row) {
    return column.values() + (long) column.width() * (offset + row);
  }

  private void markNulls(int row, StoredRows other, int otherRow, int count, boolean[] unlike) {
    for (int done = 0; done < count; done += BITS_AT_ONCE) {
      int bits = Math.min(BITS_AT_ONCE, count - done);
      long differing =
          (presence(row + done, bits) ^ other.presence(otherRow + done, bits)) & ~(-1L << bits);
      for (; differing != 0; differing &= differing - 1) {
        unlike[row + done + Long.numberOfTrailingZeros(differing)] = true;
      }
    }
  }

  private long presence(int row, int bits) {
    int skipped = (offset + row) & 7;
    return column.validity() == 0
        ? -1
        : Memory.getPrefix(column.validity() + ((offset + row) >>> 3), (skipped + bits + 7) / 8)
            >>> skipped;
  }
}
