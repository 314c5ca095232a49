package io.tabledelta.change;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.RecordDecoder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side's rows, scanned. A row's id is its batch's position and then {@link Batch#ROW_BITS} bits
 * of its position in the batch, so ids sort in input order.
 */
public class TableRows {
  public static final int NONE = -1;
  public static final int MAX_BATCHES = (1 << (Integer.SIZE - 1 - Batch.ROW_BITS)) - 1;

  public final Input input;
  public final long rows;
  private final Batch[] batches;

  public TableRows(Input input, List<Batch> batches) {
    this(input, batches, batches.stream().mapToLong(Batch::size).sum());
  }

  /** Rows of which only so many count as compared. The others are there to be partners. */
  public TableRows(Input input, List<Batch> batches, long rows) {
    if (batches.size() > MAX_BATCHES) {
      throw new TableDeltaException(
          input.name() + " is too large for one process. Compare it in slices, or on Spark.");
    }
    this.input = input;
    this.batches = batches.toArray(Batch[]::new);
    this.rows = rows;
  }

  public static int id(int batch, int row) {
    return batch << Batch.ROW_BITS | row;
  }

  public static int batchOf(int id) {
    return id >>> Batch.ROW_BITS;
  }

  public static int rowOf(int id) {
    return id & (Batch.MAX_ROWS - 1);
  }

  public final List<Batch> batches() {
    return List.of(batches);
  }

  /**
   * Appends the cells of the rows {@code ids[0..count)}, and NULL for {@link #NONE}.
   *
   * @param scratch room for {@code count} ints
   */
  public void read(int[] columns, int[] ids, int count, int[] scratch, Cells[] into) {
    touch(ids, count);
    for (int from = 0, to = 0; from < count; from = to) {
      to = rowsInOneBatch(ids, from, count, scratch);
      if (ids[from] != NONE) {
        batches[batchOf(ids[from])].read(columns, scratch, from, to, into);
      } else {
        for (Cells cells : into) {
          cells.addNulls(to - from);
        }
      }
    }
  }

  /**
   * Sets the rows of the ids from {@code from} on that share a batch, and returns where they end.
   */
  private static int rowsInOneBatch(int[] ids, int from, int count, int[] rows) {
    int to = from;
    for (int batch = batchOf(ids[from]); to < count && batchOf(ids[to]) == batch; to++) {
      rows[to] = rowOf(ids[to]);
    }
    return to;
  }

  /**
   * What decodes the rows' {@linkplain #readRecords records}; null if they are not to be read so.
   */
  protected @Nullable RecordDecoder recordDecoder() {
    return null;
  }

  /** Has a batch read through another, with the same rows. */
  protected final void replace(int position, Batch batch) {
    batches[position] = batch;
  }

  /** Rows that lie far apart are asked for all at once, so that their cache misses overlap. */
  private void touch(int[] ids, int count) {
    if (!lieApart(ids, count)) {
      return;
    }
    // A sum that lives across a call is kept on the stack, where each miss waits for the last.
    for (int i = 0; i < count; i++) {
      Memory.consume(ids[i] == NONE ? 0 : batches[batchOf(ids[i])].touchPlace(rowOf(ids[i])));
    }
    for (int i = 0; i < count; i++) {
      Memory.consume(ids[i] == NONE ? 0 : batches[batchOf(ids[i])].touch(rowOf(ids[i])));
    }
  }

  private static boolean lieApart(int[] ids, int count) {
    return count > 0 && Math.abs((long) ids[count - 1] - ids[0]) > 2L * count;
  }

  /** Appends the undecoded bytes of rows, and asks for them all at once as {@link #touch} does. */
  final void readRecords(int[] ids, int count, Cells into) {
    int touched = lieApart(ids, count) ? count : 0;
    long sum = 0;
    for (int i = 0; i < touched; i++) {
      sum += batches[batchOf(ids[i])].touchPlace(rowOf(ids[i]));
    }
    int first = into.size();
    for (int i = 0; i < count; i++) {
      batches[batchOf(ids[i])].addRecord(rowOf(ids[i]), into);
    }
    for (int i = first; i < first + touched; i++) {
      sum += Memory.touch(into.address(i), into.length(i));
    }
    Memory.consume(sum);
  }

  /** Where a person finds the row in its table. */
  public final String locate(int id) {
    String place = batches[batchOf(id)].locate(rowOf(id));
    if (place != null) {
      return place;
    }
    long before = Arrays.stream(batches, 0, batchOf(id)).mapToLong(Batch::size).sum();
    return "row " + (before + rowOf(id) + 1);
  }
}
