package io.tabledelta.spill;

import io.tabledelta.binary.PackedCell;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Rows as one run of {@linkplain PackedCell packed cells} each, so that a row read at random costs
 * one cache miss and not one for each column.
 */
public final class PackedRows {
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
      sizes[row] += PackedCell.size(cells, isWord, row);
    }
  }

  /** Writes a row to an address that has room for its {@linkplain #measure size}. */
  public void pack(Cells[] columns, int row, long address) {
    long next = address;
    for (int c = 0; c < isWord.length; c++) {
      next = PackedCell.write(columns[c], isWord[c], row, next);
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
      PackedCell.read(cells[row], isWord, into, first + row);
    }
  }

  private static void pass(long[] cells) {
    for (int row = 0; row < cells.length; row++) {
      cells[row] = PackedCell.end(cells[row]);
    }
  }
}
