package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.FieldWalk.MAX_RECORDS;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Valid records, left where they lie in the file.
 *
 * @param starts the address of an int for each record: its start, counted from {@code origin}
 * @param limits the same for a position that is {@code gap} bytes past each record's end. Where all
 *     records are that far apart, these are the starts again, from the second on.
 * @param tame see {@link Cells#markTame}
 */
record CsvBatch(Body body, long origin, long starts, long limits, int gap, int size, boolean tame)
    implements Batch {

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    FieldWalk walk = new FieldWalk(body, to - from);
    walk.read(
        to - from, (first, count) -> place(walk, rows, from + first, count), columns, tame, into);
  }

  @Override
  public void readRaw(int firstColumn, int lastColumn, Cells into) {
    FieldWalk walk = new FieldWalk(body, size);
    for (int first = 0; first < size; first += MAX_RECORDS) {
      place(walk, EveryRow.ROWS, first, Math.min(MAX_RECORDS, size - first));
      walk.readRaw(firstColumn, lastColumn, into);
    }
  }

  @Override
  public void addRecord(int row, Cells into) {
    long start = startOf(row);
    into.addView(start, (int) (endOf(row) - start));
    into.markTame(tame ? 1 : 0);
  }

  private void place(FieldWalk walk, int[] rows, int first, int count) {
    for (int i = 0; i < count; i++) {
      walk.set(i, startOf(rows[first + i]), endOf(rows[first + i]));
    }
    walk.start(count);
  }

  @Override
  public long touch(int row) {
    long start = startOf(row);
    return Memory.touch(start, endOf(row) - start);
  }

  @Override
  public long touchPlace(int row) {
    return Memory.getInt(starts + 4L * row);
  }

  /** The records from the one that starts at a position; null if none does. */
  @Nullable CsvBatch from(long position) {
    for (int row = 0; row < size && startOf(row) <= position; row++) {
      if (startOf(row) == position) {
        return new CsvBatch(
            body, origin, starts + 4L * row, limits + 4L * row, gap, size - row, tame);
      }
    }
    return null;
  }

  private long startOf(int row) {
    return origin + Memory.getInt(starts + 4L * row);
  }

  private long endOf(int row) {
    return origin + Memory.getInt(limits + 4L * row) - gap;
  }

  @Override
  public String locate(int row) {
    return "line " + body.lines().numberAt(startOf(row));
  }
}
