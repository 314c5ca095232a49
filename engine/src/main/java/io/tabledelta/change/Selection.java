package io.tabledelta.change;

import static io.tabledelta.change.ChangeSet.PAIRS_AT_ONCE;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.RecordDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Some rows of one side, whose columns are read when first asked for. For one thread. */
public final class Selection implements AutoCloseable {

  public final TableRows side;
  public final int[] ids = new int[Batch.MAX_ROWS];
  public int size;

  private final Allocator allocator;
  private final int[] scratch = new int[Batch.MAX_ROWS];
  private final @Nullable Cells[] cells;
  private final boolean[] loaded;
  private final Cells records;

  public Selection(TableRows side, Allocator allocator) {
    this.side = side;
    this.allocator = allocator;
    this.cells = new Cells[side.input.schema().size()];
    this.loaded = new boolean[cells.length];
    this.records = new Cells(ColumnType.BINARY, allocator);
  }

  public void clear() {
    size = 0;
    Arrays.fill(loaded, false);
  }

  public void add(int id) {
    ids[size++] = id;
  }

  public void addRange(int firstId, int count) {
    for (int i = 0; i < count; i++) {
      ids[size + i] = firstId + i;
    }
    size += count;
  }

  /** Replaces the cells with the rows' undecoded bytes. */
  public void readRecords(Cells into) {
    into.clear();
    side.readRecords(ids, size, into);
  }

  /** The columns asked for, of which those not yet read are read in one pass. */
  public Cells[] read(int... columns) {
    Cells[] result = new Cells[columns.length];
    int[] missing = new int[columns.length];
    Cells[] targets = new Cells[columns.length];
    int count = 0;
    for (int i = 0; i < columns.length; i++) {
      int column = columns[i];
      Cells known = cells[column];
      result[i] =
          known != null ? known : new Cells(side.input.schema().field(column).type(), allocator);
      cells[column] = result[i];
      if (!loaded[column]) {
        loaded[column] = true;
        result[i].clear();
        missing[count] = column;
        targets[count++] = result[i];
      }
    }
    if (count > 0) {
      load(Arrays.copyOf(missing, count), Arrays.copyOf(targets, count));
    }
    return result;
  }

  /** Shuffled rows are read a few at a time. If they are many, their bytes are brought together. */
  private void load(int[] columns, Cells[] into) {
    if (!isShuffled()) {
      side.read(columns, ids, size, scratch, into);
      return;
    }
    RecordDecoder decoder = side.recordDecoder();
    for (int from = 0; from < size; from += PAIRS_AT_ONCE) {
      int[] few = Arrays.copyOfRange(ids, from, Math.min(from + PAIRS_AT_ONCE, size));
      if (decoder == null) {
        side.read(columns, few, few.length, scratch, into);
      } else {
        records.clear();
        side.readRecords(few, few.length, records);
        decoder.read(records, columns, into);
      }
      for (int i = 0; size > PAIRS_AT_ONCE && i < into.length; i++) {
        into[i].copyShortViews(from);
      }
    }
  }

  /** Whether every row is there, and many lie before the one that they follow. */
  private boolean isShuffled() {
    int backward = 0;
    for (int i = 0; i < size; i++) {
      if (ids[i] == TableRows.NONE) {
        return false;
      }
      backward += i > 0 && ids[i] < ids[i - 1] ? 1 : 0;
    }
    return backward > size / 4;
  }

  @Override
  public void close() {
    for (Cells column : cells) {
      if (column != null) {
        column.close();
      }
    }
  }
}
