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
    if (column.shape() == StoredColumn.Shape.BITS) {
      markBits(
          column.values(), row, theirs.column.values(), theirs.offset + otherRow, count, unlike);
    } else {
      markValues(row, theirs, otherRow, count, unlike);
    }
    if ((column.validity() | theirs.column.validity()) != 0) {
      markBits(
          column.validity(),
          row,
          theirs.column.validity(),
          theirs.offset + otherRow,
          count,
          unlike);
    }
    return true;
  }

  /** Halves a stretch that differs until the rows are found. */
  private void markValues(int row, StoredRows other, int otherRow, int count, boolean[] unlike) {
    if (haveEqualValues(row, other, otherRow, count)) {
      return;
    }
    if (count == 1) {
      unlike[row] = true;
    } else {
      int half = count / 2;
      markValues(row, other, otherRow, half, unlike);
      markValues(row + half, other, otherRow + half, count - half, unlike);
    }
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
    // Nobody has checked these offsets yet.
    return ascendAlike(ours, theirs, count, start - otherStart)
        && holds(start, length)
        && other.holds(otherStart, length)
        && (length == 0
            || Memory.equal(column.data() + start, other.column.data() + otherStart, length));
  }

  /** Whether our offsets ascend, and theirs all lie one distance from them. */
  private static boolean ascendAlike(long ours, long theirs, int count, long distance) {
    long previous = Memory.getInt(ours);
    long steps = 0;
    long strays = 0;
    for (int i = 1; i <= count; i++) {
      long next = Memory.getInt(ours + 4L * i);
      steps |= next - previous;
      strays |= next - Memory.getInt(theirs + 4L * i) - distance;
      previous = next;
    }
    return steps >= 0 && strays == 0;
  }

  private boolean holds(long start, long length) {
    return (start | length | (column.dataSize() - start - length)) >= 0;
  }

  private long value(int row) {
    return column.values() + (long) column.width() * (offset + row);
  }

  private void markBits(
      long ours, int row, long theirs, int theirBit, int count, boolean[] unlike) {
    for (int done = 0; done < count; done += BITS_AT_ONCE) {
      int size = Math.min(BITS_AT_ONCE, count - done);
      long differing =
          (bits(ours, offset + row + done, size) ^ bits(theirs, theirBit + done, size))
              & ~(-1L << size);
      for (; differing != 0; differing &= differing - 1) {
        unlike[row + done + Long.numberOfTrailingZeros(differing)] = true;
      }
    }
  }

  /** At least {@code size} bits from {@code first} on. At no address, all are set. */
  private static long bits(long address, int first, int size) {
    int skipped = first & 7;
    return address == 0
        ? -1
        : Memory.getPrefix(address + (first >>> 3), (skipped + size + 7) / 8) >>> skipped;
  }
}
