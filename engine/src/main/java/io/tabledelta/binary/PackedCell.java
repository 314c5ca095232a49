package io.tabledelta.binary;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/**
 * A cell as a run of bytes: one that is one more than its length, and then its own. A length that
 * no byte holds is {@link #LONG}, followed by an int. A word's bytes are its lowest, as many as
 * keep its sign, but it is written and read whole, which may reach past the cell.
 */
public final class PackedCell {
  /** The one byte of a NULL. */
  public static final byte NULL = Cells.NULL + 1;

  private static final int LONG = 0xFF;

  private PackedCell() {}

  /** How many bytes a cell takes. */
  public static long size(Cells cells, boolean isWord, int row) {
    return size(length(cells, isWord, row));
  }

  private static long size(int length) {
    return (long) header(length) + Math.max(length, 0);
  }

  private static int length(Cells cells, boolean isWord, int row) {
    long word = cells.word(row);
    return isWord && !cells.isNull(row)
        ? Long.BYTES - (Long.numberOfLeadingZeros(word ^ (word >> 63)) - 1) / Byte.SIZE
        : cells.length(row);
  }

  private static int header(int length) {
    return length + 1 < LONG ? 1 : 1 + Integer.BYTES;
  }

  private static int storedLength(long cell) {
    int first = Memory.getByte(cell) & 0xFF;
    return first < LONG ? first - 1 : Memory.getInt(cell + 1);
  }

  /** Writes a cell to an address, and returns where it ends. */
  public static long write(Cells cells, boolean isWord, int row, long to) {
    int length = length(cells, isWord, row);
    Memory.putByte(to, (byte) Math.min(length + 1, LONG));
    if (isWord) {
      Memory.putLong(to + 1, cells.word(row));
    } else if (length > 0) {
      if (header(length) > 1) {
        Memory.putInt(to + 1, length);
      }
      Memory.copy(cells.address(row), to + header(length), length);
    }
    return to + size(length);
  }

  /** Sets a row to a view of the cell at an address. */
  public static void read(long cell, boolean isWord, Cells into, int row) {
    int length = storedLength(cell);
    long value = cell + header(length);
    if (length < 0) {
      into.set(row, 0, Cells.NULL);
    } else if (isWord) {
      int unused = Long.SIZE - Byte.SIZE * length;
      into.set(row, Memory.getLong(value) << unused >> unused, 0);
    } else {
      into.set(row, value, length);
    }
  }

  /** Where the cell at an address ends. */
  public static long end(long cell) {
    return cell + size(storedLength(cell));
  }
}
