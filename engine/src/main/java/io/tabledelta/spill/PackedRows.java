package io.tabledelta.spill;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Rows as one run of bytes each, so that a row read at random costs one cache miss and not one for
 * each column. Every cell is a byte that is one more than its length, and then its bytes. A length
 * that no byte holds is {@link #LONG}, followed by an int. A word's bytes are its lowest, as many
 * as keep its sign.
 */
public final class PackedRows {
  private static final int LONG = 0xFF;

  private final boolean[] isWord;

  /** A word is written and read whole, which may reach past the last cell. */
  private final int slack;

  public PackedRows(Schema schema) {
    this.isWord = new boolean[schema.size()];
    IntStream.range(0, isWord.length).forEach(c -> isWord[c] = schema.field(c).type().isWord());
    this.slack = IntStream.range(0, isWord.length).anyMatch(c -> isWord[c]) ? Long.BYTES : 0;
  }

  /** Sets how many bytes each of the first {@code count} rows takes. */
  public void measure(Cells[] columns, int count, long[] sizes) {
    Arrays.fill(sizes, 0, count, slack);
    for (int c = 0; c < isWord.length; c++) {
      addWidths(columns[c], isWord[c], count, sizes);
    }
  }

  private static void addWidths(Cells cells, boolean isWord, int count, long[] sizes) {
    for (int row = 0; row < count; row++) {
      sizes[row] += width(length(cells, isWord, row));
    }
  }

  private static long width(int length) {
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

  /** Writes a row to an address that has room for its {@linkplain #measure size}. */
  public void pack(Cells[] columns, int row, long address) {
    long next = address;
    for (int c = 0; c < isWord.length; c++) {
      int length = length(columns[c], isWord[c], row);
      Memory.putByte(next, (byte) Math.min(length + 1, LONG));
      if (isWord[c]) {
        Memory.putLong(next + 1, columns[c].word(row));
      } else if (length > 0) {
        if (header(length) > 1) {
          Memory.putInt(next + 1, length);
        }
        Memory.copy(columns[c].address(row), next + header(length), length);
      }
      next += width(length);
    }
  }

  /** Appends views of some columns of the rows at these addresses, which it uses up. */
  public void unpack(long[] rows, int[] columns, Cells[] into) {
    for (int c = 0, left = columns.length; left > 0; c++) {
      for (int i = 0; i < columns.length; i++) {
        if (columns[i] == c) {
          view(rows, isWord[c], into[i]);
          left--;
        }
      }
      pass(rows);
    }
  }

  private static void view(long[] cells, boolean isWord, Cells into) {
    int first = into.extend(cells.length);
    for (int row = 0; row < cells.length; row++) {
      int length = storedLength(cells[row]);
      long value = cells[row] + header(length);
      if (length < 0) {
        into.set(first + row, 0, Cells.NULL);
      } else if (isWord) {
        int unused = Long.SIZE - Byte.SIZE * length;
        into.set(first + row, Memory.getLong(value) << unused >> unused, 0);
      } else {
        into.set(first + row, value, length);
      }
    }
  }

  private static void pass(long[] cells) {
    for (int row = 0; row < cells.length; row++) {
      cells[row] += width(storedLength(cells[row]));
    }
  }
}
