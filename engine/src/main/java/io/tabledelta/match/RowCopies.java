package io.tabledelta.match;

import io.tabledelta.change.Selection;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.Run;
import io.tabledelta.spill.PackedRows;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Copies of a side's rows, each in one piece. Read at random, such a row costs a cache miss or two,
 * where a columnar table costs a few for each column.
 */
final class RowCopies {
  private static final int SAMPLED_ROWS = 64;
  private static final int CACHE_LINE = 64;

  /** Beside reading a longer row, finding it costs nothing. */
  static final int LONGEST_ROW = 1 << 18;

  final int[] columns;
  final PackedRows packing;
  private final Side side;
  private final Run run;

  /**
   * For each part, the address of its copies if they have a stride. If not, that of a long for each
   * row: its place, which is the address of its copy, or 0.
   */
  private final long[] addresses;

  /** For each part, the distance between its copies if they are evenly spaced; else 0. */
  private final int[] strides;

  private RowCopies(Side side, int[] columns, Run run) {
    this.side = side;
    this.run = run;
    this.columns = columns;
    this.packing = new PackedRows(side.input.schema().select(columns));
    this.addresses = new long[side.parts.length];
    this.strides = new int[side.parts.length];
  }

  /** Has room for the places of rows, and no copies yet. */
  static RowCopies empty(Side side, int[] columns, Run run) {
    RowCopies copies = new RowCopies(side, columns, run);
    side.forEachPart(
        run,
        () -> {
          Region region = new Region(run.allocator());
          return part -> copies.addresses[part] = region.allocate(8L * side.parts[part].size);
        });
    return copies;
  }

  /** Copies every row, and releases the batches. */
  static RowCopies ofAll(Side side, int[] columns, Run run) {
    RowCopies copies = new RowCopies(side, columns, run);
    copies.copy(Link.ANY, true);
    return copies;
  }

  /** About how many bytes a row's copy takes. */
  static long rowBytes(Side side, int[] columns, Run run) {
    // Every thread takes the same sample, so that they share out the decoding of its pages.
    long[] bytes = new long[run.workers().threads()];
    run.workers()
        .forEach(bytes.length, () -> thread -> bytes[thread] = sampleRowBytes(side, columns, run));
    return bytes[0];
  }

  private static long sampleRowBytes(Side side, int[] columns, Run run) {
    try (Selection sample = new Selection(side, run.allocator())) {
      for (int part = 0; part < side.parts.length && sample.size < SAMPLED_ROWS; part++) {
        for (int row = 0; row < side.parts[part].size && sample.size < SAMPLED_ROWS; row++) {
          sample.add(Side.id(part, row));
        }
      }
      return Arrays.stream(sample.read(columns)).mapToLong(StoredBatch::bytesFor).sum()
          / Math.max(sample.size, 1);
    }
  }

  /** Copies the rows that have one of these links, and may release the batches. */
  void copy(int links, boolean releases) {
    run.progress().phase("Copying", side.rows);
    side.forEachPart(
        run,
        () ->
            new Copier(links, releases)
                .andThen(position -> run.progress().advance(side.parts[position].size)));
  }

  /** Copies some rows of each part whose position it is given. For one thread. */
  final class Copier implements IntConsumer {
    private final int links;
    private final boolean releases;
    private final Selection rows = new Selection(side.asStored(), run.allocator());
    private final Region region = Region.hot(run.allocator());
    private final long[] sizes = new long[Batch.MAX_ROWS];

    Copier(int links, boolean releases) {
      this.links = links;
      this.releases = releases;
    }

    @Override
    public void accept(int position) {
      side.select(position, links, rows);
      Cells[] cells = rows.read(columns);
      packing.measure(cells, rows.size, sizes);
      if (addresses[position] == 0) {
        layOut(position);
      }
      pack(cells, strides[position] > 0);
      if (releases) {
        side.parts[position].batch.release();
      }
    }

    /** With this loop in its caller, the JVM would compile that with the whole reader inlined. */
    private void pack(Cells[] cells, boolean isEven) {
      for (int row = 0; row < rows.size; row++) {
        long place = isEven ? place(rows.ids[row]) : allocate(row);
        if (place != 0) {
          packing.pack(cells, row, place);
        }
      }
    }

    /** Spaces a whole part's rows evenly, which saves a miss, unless that wastes much memory. */
    private void layOut(int position) {
      long longest = 0;
      long withPlaces = 0;
      for (int row = 0; row < rows.size; row++) {
        longest = Math.max(longest, sizes[row]);
        withPlaces += sizes[row] + Long.BYTES;
      }
      boolean isEven = longest <= LONGEST_ROW && longest * rows.size <= withPlaces + withPlaces / 4;
      strides[position] = isEven ? (int) longest : 0;
      addresses[position] = region.allocate((isEven ? longest : Long.BYTES) * rows.size);
    }

    private long allocate(int row) {
      long place = sizes[row] <= LONGEST_ROW ? region.allocate(sizes[row]) : 0;
      setPlace(rows.ids[row], place);
      return place;
    }
  }

  long place(int id) {
    int part = Side.batchOf(id);
    return strides[part] > 0
        ? addresses[part] + (long) strides[part] * Side.rowOf(id)
        : Memory.getLong(addresses[part] + 8L * Side.rowOf(id));
  }

  void setPlace(int id, long place) {
    Memory.putLong(addresses[Side.batchOf(id)] + 8L * Side.rowOf(id), place);
  }

  /** As {@link Side#read}. Reads nothing, and says so, unless every cell has a copy. */
  boolean read(int[] wanted, int[] ids, int count, Cells[] into) {
    int[] stored = new int[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      stored[i] = Arrays.binarySearch(columns, wanted[i]);
      if (stored[i] < 0) {
        return false;
      }
    }
    // Each step has a loop of its own, so that its cache misses overlap.
    long[] rows = new long[count];
    for (int i = 0; i < count; i++) {
      rows[i] = ids[i] == Side.NONE ? 0 : place(ids[i]);
    }
    int stride = strides.length == 0 ? 0 : strides[0];
    int reach = stride > 0 ? Math.min(stride - 1, CACHE_LINE) : CACHE_LINE;
    long sum = 0;
    for (long row : rows) {
      if (row == 0) {
        return false;
      }
      sum += Memory.getByte(row) + Memory.getByte(Memory.withinPage(row, reach));
    }
    Memory.consume(sum);
    packing.unpack(rows, stored, into);
    return true;
  }
}
