package io.tabledelta.connectors.csv;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/**
 * Valid records, left where they lie in the file.
 *
 * @param offsets the address of an int for each record: its start, counted from {@code start}
 * @param end the end of the last record, before its line end
 * @param gap how many bytes lie between each record and the next; 0 if that varies
 * @param composed whether composing accents would change nothing
 */
record CsvBatch(Body body, long start, long offsets, int size, long end, int gap, boolean composed)
    implements Batch {

  /** Up to this many columns are each sought by themselves; for more, the whole row is cut. */
  private static final int FEW_COLUMNS = 2;

  private static final int CACHE_LINE = 64;

  /** Marks the offset of a record that has a field in quotes. */
  static final int QUOTED = 1 << 31;

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    for (Cells cells : into) {
      cells.extend(to - from);
      cells.markComposed(composed ? to - from : 0);
    }
    if (columns.length <= FEW_COLUMNS) {
      for (int i = 0; i < columns.length; i++) {
        readOne(columns[i], rows, from, to, into[i]);
      }
    } else {
      long[] starts = new long[body.syntax().fields() + 1];
      for (int i = from; i < to; i++) {
        body.fields().split(startOf(rows[i]), endOf(rows[i]), plainEnd(rows[i]), starts);
        decodeRow(starts, columns, into, to - i);
      }
    }
    for (Cells cells : into) {
      body.options().applyNulls(cells, cells.size() - (to - from));
    }
  }

  private void readOne(int column, int[] rows, int from, int to, Cells into) {
    FieldReader fields = body.fields();
    int shift = into.size() - to;
    for (int i = from; i < to; i++) {
      long field = seek(rows[i], column);
      fields.decode(column, field, fields.endOf(column, field, end), into, i + shift);
    }
  }

  /** Fills, in each column, the cell that is {@code back} from the end. */
  private void decodeRow(long[] starts, int[] columns, Cells[] into, int back) {
    FieldReader fields = body.fields();
    for (int i = 0; i < columns.length; i++) {
      int column = columns[i];
      fields.decode(column, starts[column], starts[column + 1] - 1, into[i], into[i].size() - back);
    }
  }

  @Override
  public void readRaw(int first, int last, Cells into) {
    FieldReader fields = body.fields();
    boolean toRecordEnd = last == body.syntax().fields() - 1;
    int shift = into.extend(size);
    if (first == 0 && toRecordEnd) {
      for (int row = 0; row < size; row++) {
        into.set(shift + row, startOf(row), (int) (endOf(row) - startOf(row)));
      }
      return;
    }
    for (int row = 0; row < size; row++) {
      long from = seek(row, first);
      long to =
          toRecordEnd
              ? endOf(row)
              : fields.endOf(last, fields.skip(first, last, from, end, plainEnd(row)), end);
      into.set(shift + row, from, (int) Math.max(0, to - from));
    }
  }

  @Override
  public long touch(int row) {
    long first = startOf(row);
    return touchAt(first) + touchAt(first + CACHE_LINE) + touchAt(first + 2 * CACHE_LINE);
  }

  private long touchAt(long address) {
    return Memory.getByte(Math.min(address, body.end() - 1));
  }

  private long startOf(int row) {
    return start + (Memory.getInt(offsets + 4L * row) & ~QUOTED);
  }

  private long plainEnd(int row) {
    return Memory.getInt(offsets + 4L * row) < 0
        ? 0
        : Math.min(end, body.end() - FieldReader.BLOCK);
  }

  /** Where a record's field starts. */
  private long seek(int row, int field) {
    return field == 0
        ? startOf(row)
        : body.fields().skip(0, field, startOf(row), end, plainEnd(row));
  }

  private long endOf(int row) {
    if (row == size - 1) {
      return end;
    }
    return gap > 0 ? startOf(row + 1) - gap : seekEnd(row);
  }

  private long seekEnd(int row) {
    int last = body.syntax().fields() - 1;
    return body.fields().endOf(last, seek(row, last), end);
  }

  @Override
  public String locate(int row) {
    return "line " + body.lines().numberAt(startOf(row));
  }
}
