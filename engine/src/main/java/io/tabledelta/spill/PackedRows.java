package io.tabledelta.spill;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.Memory;
import java.util.stream.IntStream;

/**
 * Rows as one run of bytes each, so that a row read at random costs one cache miss and not one for
 * each column. Every cell is its length, as an int, and then its word or its bytes.
 */
public final class PackedRows {
  private final boolean[] isWord;

  public PackedRows(Schema schema) {
    this.isWord = new boolean[schema.size()];
    IntStream.range(0, isWord.length).forEach(c -> isWord[c] = schema.field(c).type().isWord());
  }

  /** How many bytes a row takes. */
  public long size(Cells[] columns, int row) {
    long size = 0;
    for (int c = 0; c < isWord.length; c++) {
      size += width(c, columns[c].length(row));
    }
    return size;
  }

  private long width(int column, int length) {
    return (long) Integer.BYTES + (isWord[column] ? Long.BYTES : Math.max(length, 0));
  }

  /** Writes a row to an address that has room for its {@link #size}. */
  public void pack(Cells[] columns, int row, long address) {
    long next = address;
    for (int c = 0; c < isWord.length; c++) {
      int length = columns[c].length(row);
      Memory.putInt(next, length);
      if (isWord[c]) {
        Memory.putLong(next + Integer.BYTES, columns[c].word(row));
      } else if (length > 0) {
        Memory.copy(columns[c].address(row), next + Integer.BYTES, length);
      }
      next += width(c, length);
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
      pass(rows, c);
    }
  }

  private static void view(long[] cells, boolean isWord, Cells into) {
    int first = into.extend(cells.length);
    for (int row = 0; row < cells.length; row++) {
      int length = Memory.getInt(cells[row]);
      long value = cells[row] + Integer.BYTES;
      into.set(first + row, isWord ? Memory.getLong(value) : length < 0 ? 0 : value, length);
    }
  }

  private void pass(long[] cells, int column) {
    for (int row = 0; row < cells.length; row++) {
      cells[row] += width(column, Memory.getInt(cells[row]));
    }
  }
}
