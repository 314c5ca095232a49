package io.tabledelta.match;

import io.tabledelta.change.Selection;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Plan;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.RecordDecoder;
import io.tabledelta.spi.TableReader;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of paired rows, but with NULL on both sides for most whose raw bytes are the same. They
 * compare as the true cells do, and in a changed row most of them need no decoding. For one thread.
 */
final class DifferingCells implements AutoCloseable {
  private final RecordDecoder differ;
  private final Half older;
  private final Half newer;

  DifferingCells(
      RecordDecoder differ, Input older, Input newer, int[] columns, Allocator allocator) {
    this.differ = differ;
    this.older = new Half(older, columns, allocator);
    this.newer = new Half(newer, columns, allocator);
  }

  /** Null unless both sides lay their records out alike, with the plan's columns in one place. */
  static @Nullable RecordDecoder differ(Side older, Side newer, Plan plan) {
    TableReader left = older.input.reader();
    TableReader right = newer.input.reader();
    boolean alike =
        older.copies == null
            && right.recordDecoder() != null
            && Objects.equals(left.rawLayout(), right.rawLayout())
            && plan.keysAndCompared().stream()
                .allMatch(pair -> pair.oldColumn() == pair.newColumn());
    return alike ? left.recordDecoder() : null;
  }

  /** Reads rows that all have both sides. */
  void read(Selection oldRows, Selection newRows) {
    older.start(oldRows);
    newer.start(newRows);
    differ.setDifferences(older.records, newer.records, older.byColumn, newer.byColumn);
  }

  /** One side's cells, in the order of the columns that were named. */
  Cells[] cells(boolean isOld) {
    return (isOld ? older : newer).named;
  }

  @Override
  public void close() {
    older.close();
    newer.close();
  }

  private static final class Half {
    private final Cells records;
    private final @Nullable Cells[] byColumn;
    private final Cells[] named;

    Half(Input input, int[] columns, Allocator allocator) {
      this.records = new Cells(ColumnType.BINARY, allocator);
      this.byColumn = new Cells[Arrays.stream(columns).max().orElse(0) + 1];
      this.named = new Cells[columns.length];
      for (int i = 0; i < columns.length; i++) {
        Cells known = byColumn[columns[i]];
        named[i] =
            known != null ? known : new Cells(input.schema().field(columns[i]).type(), allocator);
        byColumn[columns[i]] = named[i];
      }
    }

    void start(Selection rows) {
      rows.readRecords(records);
      for (Cells cells : named) {
        cells.clear();
        cells.addNulls(rows.size);
        cells.markTame(records.isTame() ? rows.size : 0);
      }
    }

    void close() {
      Arrays.stream(named).forEach(Cells::close);
    }
  }
}
