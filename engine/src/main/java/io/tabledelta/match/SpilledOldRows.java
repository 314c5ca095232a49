package io.tabledelta.match;

import io.tabledelta.change.Selection;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import io.tabledelta.spill.Partitions;
import java.util.Arrays;

/**
 * Copies the old rows that may differ from their partners to partitions that follow the new side's
 * order. Where the old table is larger than memory and in another order, reading these in its place
 * saves a seek for each row.
 */
final class SpilledOldRows {
  private static final Schema COPIES =
      Schema.of(new Field("row", ColumnType.BINARY), new Field("id", ColumnType.BIGINT));

  private final Side older;
  private final Run run;

  /** Until a row is written, its place is one more than the number of its partition. */
  private final RowCopies copies;

  private SpilledOldRows(Side older, int[] columns, Run run) {
    this.older = older;
    this.run = run;
    this.copies = RowCopies.empty(older, columns, run);
  }

  static RowCopies ofDoubtful(Side older, Side newer, int[] columns, long rowBytes, Run run) {
    long doubtful =
        Arrays.stream(newer.parts).mapToLong(part -> part.links.count(Link.PAIRED)).sum();
    int count = Partitions.countFor(doubtful * rowBytes, newer.parts.length, run);
    Partitions partitions = new Partitions(COPIES, count, run);
    run.closeLater(partitions::close);
    SpilledOldRows spill = new SpilledOldRows(older, columns, run);
    run.progress().phase("Spilling", older.rows);
    spill.assign(newer, doubtful, count);
    spill.write(partitions);
    for (int partition = 0; partition < count; partition++) {
      partitions.read(partition).forEach(spill::adopt);
    }
    return spill.copies;
  }

  private void assign(Side newer, long doubtful, int partitions) {
    long seen = 0;
    for (Part part : newer.parts) {
      older.markDoubtful(part);
      for (int row = -1; (row = part.links.next(row + 1, Link.PAIRED)) < part.size; ) {
        copies.setPlace(part.partner(row), seen++ * partitions / doubtful + 1);
      }
    }
  }

  private void write(Partitions into) {
    older.forEachPart(
        run,
        () -> {
          Selection selection = new Selection(older, run.allocator());
          Rows packed = Rows.empty(COPIES, run.allocator());
          return position -> {
            older.select(position, Link.DOUBTFUL, selection);
            packed.clear();
            into.add(packed.columns(), pack(selection, packed));
            older.parts[position].batch.release();
            run.progress().advance(older.parts[position].size);
          };
        });
  }

  /** Returns the partition of each copy. */
  private int[] pack(Selection rows, Rows packed) {
    Cells[] cells = rows.read(copies.columns);
    int[] partitions = new int[rows.size];
    long[] sizes = new long[rows.size];
    copies.packing.measure(cells, rows.size, sizes);
    for (int row = 0; row < rows.size; row++) {
      if (sizes[row] <= RowCopies.LONGEST_ROW) {
        partitions[packed.size()] = (int) copies.place(rows.ids[row]) - 1;
        copies.packing.pack(cells, row, packed.column(0).addSpace((int) sizes[row]));
        packed.column(1).addWord(rows.ids[row]);
      }
      copies.setPlace(rows.ids[row], 0);
    }
    return partitions;
  }

  private void adopt(StoredBatch batch) {
    StoredColumn rows = batch.column(0);
    for (int row = 0; row < batch.size(); row++) {
      int oldId = (int) Memory.getLong(batch.column(1).values() + 8L * row);
      copies.setPlace(oldId, rows.data() + Memory.getInt(rows.values() + 4L * row));
    }
  }
}
