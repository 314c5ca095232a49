package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.Run;
import io.tabledelta.spill.Partitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The old rows that may differ from their partners, spilled to partitions that follow the new
 * side's order. Where the old table is larger than memory and in another order, reading these in
 * its place saves a seek for each row.
 */
final class Copies {
  private static final int SAMPLED_ROWS = 64;

  private final Side older;
  private final int[] columns;
  private final Run run;

  /**
   * For each old part, the address of an int for each row. It is 0 for a row with no copy, and
   * otherwise one more than its partition and, once that is written, than its copy's id.
   */
  private final long[] places;

  private final List<Batch> batches = new ArrayList<>();

  private Copies(Side older, int[] columns, Run run) {
    Region region = new Region(run.allocator());
    this.older = older;
    this.columns = columns;
    this.run = run;
    this.places =
        Arrays.stream(older.parts).mapToLong(part -> region.allocate(4L * part.size)).toArray();
  }

  static boolean areNeeded(Side older, int[] columns, Run run) {
    return !run.allocator().isWithinBudget(older.rows * rowBytes(older, columns, run));
  }

  private static long rowBytes(Side older, int[] columns, Run run) {
    try (Selection sample = new Selection(older, run.allocator())) {
      for (int part = 0; part < older.parts.length && sample.size < SAMPLED_ROWS; part++) {
        for (int row = 0; row < older.parts[part].size && sample.size < SAMPLED_ROWS; row++) {
          sample.add(Side.id(part, row));
        }
      }
      return Arrays.stream(sample.read(columns)).mapToLong(StoredBatch::bytesFor).sum()
          / Math.max(sample.size, 1);
    }
  }

  static Copies ofDoubtful(Side older, Side newer, int[] columns, Run run) {
    long doubtful =
        Arrays.stream(newer.parts).mapToLong(part -> part.links.count(Link.PAIRED)).sum();
    int count =
        Partitions.countFor(doubtful * rowBytes(older, columns, run), newer.parts.length, run);
    List<Field> fields =
        Stream.concat(
                older.input.schema().select(columns).fields().stream(),
                Stream.of(new Field("id", ColumnType.BIGINT)))
            .toList();
    Partitions partitions = new Partitions(new Schema(fields), count, run);
    run.closeLater(partitions::close);
    Copies copies = new Copies(older, columns, run);
    run.progress().phase("Spilling", older.rows);
    copies.assign(newer, doubtful, count);
    copies.write(partitions);
    for (int partition = 0; partition < count; partition++) {
      partitions.read(partition).forEach(copies::adopt);
    }
    return copies;
  }

  private void assign(Side newer, long doubtful, int partitions) {
    long seen = 0;
    for (Part part : newer.parts) {
      for (int row = -1; (row = part.links.next(row + 1, Link.PAIRED)) < part.size; ) {
        Memory.putInt(place(part.partner(row)), (int) (seen++ * partitions / doubtful) + 1);
      }
    }
  }

  private void write(Partitions into) {
    older.forEachPart(
        run,
        () -> {
          Selection selection = new Selection(older, run.allocator());
          Cells ids = new Cells(ColumnType.BIGINT, run.allocator());
          int[] partitions = new int[Batch.MAX_ROWS];
          return position -> {
            selection.clear();
            ids.clear();
            for (int row = 0; row < older.parts[position].size; row++) {
              int id = Side.id(position, row);
              int partition = Memory.getInt(place(id)) - 1;
              if (partition >= 0) {
                Memory.putInt(place(id), 0);
                partitions[selection.size] = partition;
                selection.add(id);
                ids.addWord(id);
              }
            }
            Cells[] cells = Arrays.copyOf(selection.read(columns), columns.length + 1);
            cells[columns.length] = ids;
            into.add(cells, partitions);
            older.parts[position].batch.release();
            run.progress().advance(older.parts[position].size);
          };
        });
  }

  /** Past the most batches that ids can name, rows are read from the table after all. */
  private void adopt(Batch batch) {
    if (batches.size() < Side.MAX_PARTS) {
      try (Cells ids = new Cells(ColumnType.BIGINT, run.allocator())) {
        batch.read(new int[] {columns.length}, new Cells[] {ids});
        for (int row = 0; row < ids.size(); row++) {
          Memory.putInt(place((int) ids.word(row)), Side.id(batches.size(), row) + 1);
        }
      }
      batches.add(batch);
    }
  }

  private long place(int oldId) {
    return places[Side.partOf(oldId)] + 4L * Side.rowOf(oldId);
  }

  /** As {@link Side#read}. Reads nothing, and says so, unless every cell has a copy. */
  boolean read(int[] wanted, int[] ids, int count, Cells[] into) {
    int[] stored =
        Arrays.stream(wanted).map(column -> Arrays.binarySearch(columns, column)).toArray();
    int[] copies = Arrays.stream(ids, 0, count).map(this::copyOf).toArray();
    if (IntStream.concat(Arrays.stream(stored), Arrays.stream(copies)).anyMatch(at -> at < 0)) {
      return false;
    }
    int[] rows = Arrays.stream(copies).map(Side::rowOf).toArray();
    for (int i = 0; i < count; i++) {
      batches.get(Side.partOf(copies[i])).read(stored, rows, i, i + 1, into);
    }
    return true;
  }

  private int copyOf(int oldId) {
    return oldId == Side.NONE ? Side.NONE : Memory.getInt(place(oldId)) - 1;
  }
}
