package io.tabledelta.history;

import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.bind.Keys;
import io.tabledelta.change.TableRows;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.LongList;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.Run;
import io.tabledelta.spill.PackedRows;
import io.tabledelta.versions.KeyTable;
import io.tabledelta.versions.Timeline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The source's rows and the stored versions of their keys, chained by key. Each row is packed in
 * one run of bytes, so that reading a key's rows costs a cache miss each, whatever the source's
 * order.
 */
final class RowsByKey implements AutoCloseable {
  // The notes on a key: the last node of each chain, its first part if that is a word, and how
  // many nodes both chains have.
  private static final int LAST_SOURCE = 0;
  private static final int LAST_STORED = 8;
  private static final int WORD = 16;
  private static final int COUNT = 24;
  private static final int NOTE_BYTES = 28;

  // A node: the one before it in its chain, the fields of a DatedRow, and then the packed cells.
  // Most source rows have no end and no number, and then the cells take their place.
  private static final int PREVIOUS = 0;
  private static final int ID = 8;
  private static final int FLAGS = 12;
  private static final int START = 16;
  private static final int END = 24;
  private static final int NUMBER = 32;
  private static final int CELLS = 40;
  private static final int IS_SHORT = Integer.MIN_VALUE;

  /** How much of a node is asked for ahead of its reading. */
  private static final int TOUCHED_BYTES = 192;

  private static final int CACHE_LINE = 64;

  /** About the most rows of a group: few enough for their pages to stay in the TLB. */
  private static final int GROUP_ROWS = 256;

  /** Tells what the rules need to know of one batch's rows after another. For one thread. */
  interface Describer {
    /** The columns that it reads, and that include those to be packed. */
    int[] columns();

    /** Takes in the rows that the cells which it was made for now hold. */
    void load(int size);

    /** The row, with any position; null to leave it out. */
    @Nullable DatedRow describe(int id, int row);
  }

  private final Keys key;
  private final Run run;
  private final KeyTable keys;
  private final Queue<Region> regions = new ConcurrentLinkedQueue<>();

  /** The address of each key's notes, by its number. At first that is the source's order. */
  private final LongList order;

  RowsByKey(Keys key, Run run) {
    this.key = key;
    this.run = run;
    this.keys = new KeyTable(NOTE_BYTES, run.allocator());
    this.order = new LongList(run.allocator());
  }

  /** Adds the source's rows and then, of the stored rows, those that have one of their keys. */
  void add(
      boolean isStored,
      Schema schema,
      List<Batch> batches,
      int[] packed,
      Function<Rows, Describer> describers) {
    run.workers()
        .forEachInOrder(
            batches.size(),
            () -> {
              Packer packer = new Packer(isStored, schema, packed, describers);
              return position -> packer.pack(batches.get(position), position);
            });
  }

  /**
   * Numbers the keys in the order of their first part, if that is a number or a time. An index on
   * the key takes its rows much faster in that order.
   */
  void sortKeys() {
    try (LongList words = new LongList(run.allocator());
        LongList ranks = new LongList(run.allocator())) {
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int index = 0; index < order.size(); index++) {
        words.add(Memory.getLong(order.get(index) + WORD));
        least = Math.min(least, words.get(index));
        greatest = Math.max(greatest, words.get(index));
      }
      // A word's leading half goes beside its key's number, so the sort reads nothing else.
      int unused = Long.numberOfLeadingZeros(greatest - least);
      for (int index = 0; index < order.size(); index++) {
        ranks.add(((words.get(index) - least) << unused & (-1L << Integer.SIZE)) | index);
        words.set(index, order.get(index));
      }
      ranks.sortByHighHalf(0, ranks.size());
      for (int index = 0; index < order.size(); index++) {
        order.set(index, words.get((int) ranks.get(index)));
      }
    }
  }

  /** Forgets the stored rows, to take those of the table's next state. */
  void clearStored() {
    for (int index = 0; index < order.size(); index++) {
      Memory.putLong(order.get(index) + LAST_STORED, 0);
    }
  }

  boolean has(KeyEncoder encoded, int row) {
    return keys.find(encoded, row) != KeyTable.ABSENT;
  }

  /** Cuts the keys, by their numbers, into groups: the first of each, and last their count. */
  int[] groupBounds() {
    IntStream.Builder bounds = IntStream.builder().add(0);
    long rows = 0;
    for (int index = 0; index < order.size(); index++) {
      rows += Memory.getInt(order.get(index) + COUNT);
      if (rows >= Math.min(GROUP_ROWS, run.batchRows()) || index == order.size() - 1) {
        bounds.add(index + 1);
        rows = 0;
      }
    }
    return bounds.build().toArray();
  }

  /**
   * One side's rows of the keys numbered {@code from} up to {@code to}, each key's in input order.
   *
   * @param cells gets the address of each row's packed cells, by its position
   */
  List<List<DatedRow>> read(boolean isStored, int from, int to, LongStream.Builder cells) {
    List<List<DatedRow>> rows = new ArrayList<>(to - from);
    long[] nodes = new long[to - from];
    for (int index = 0; index < nodes.length; index++) {
      nodes[index] =
          Memory.getLong(order.get(from + index) + (isStored ? LAST_STORED : LAST_SOURCE));
      rows.add(new ArrayList<>());
    }
    // The chains are walked in step, so that their cache misses overlap.
    int[] open = IntStream.range(0, nodes.length).filter(index -> nodes[index] != 0).toArray();
    for (int count = open.length, position = 0; count > 0; ) {
      long sum = 0;
      for (int i = 0; i < count; i++) {
        for (int offset = 0; offset < TOUCHED_BYTES; offset += CACHE_LINE) {
          sum += Memory.getByte(Memory.withinPage(nodes[open[i]], offset));
        }
      }
      Memory.consume(sum);
      int left = 0;
      for (int i = 0; i < count; i++) {
        long node = nodes[open[i]];
        rows.get(open[i]).add(row(node, position++));
        cells.add(node + cellsOffset(Memory.getInt(node + FLAGS)));
        nodes[open[i]] = Memory.getLong(node + PREVIOUS);
        open[left] = open[i];
        left += Memory.getLong(node + PREVIOUS) == 0 ? 0 : 1;
      }
      count = left;
    }
    rows.forEach(Collections::reverse);
    return rows;
  }

  private static DatedRow row(long node, int position) {
    int flags = Memory.getInt(node + FLAGS);
    boolean isShort = (flags & IS_SHORT) != 0;
    return new DatedRow(
        Memory.getInt(node + ID),
        position,
        flags & ~IS_SHORT,
        Memory.getLong(node + START),
        isShort ? Timeline.NO_END : Memory.getLong(node + END),
        isShort ? 0 : Memory.getLong(node + NUMBER));
  }

  private static int cellsOffset(int flags) {
    return (flags & IS_SHORT) != 0 ? END : CELLS;
  }

  @Override
  public void close() {
    regions.forEach(Region::close);
    keys.close();
    order.close();
  }

  /** Packs batches on its own thread, and leaves only the chaining to be done in turn. */
  private final class Packer {
    private final boolean isStored;
    private final Describer describer;
    private final int[] columns;
    private final Rows decoded;
    private final Cells[] packed;
    private final PackedRows packing;
    private final KeyEncoder encoder = key.encoder();
    private final Region region = Region.hot(run.allocator());
    private final long[] sizes = new long[Batch.MAX_ROWS];
    private final long[] nodes = new long[Batch.MAX_ROWS];

    Packer(boolean isStored, Schema schema, int[] packed, Function<Rows, Describer> describers) {
      this.isStored = isStored;
      this.decoded = Rows.empty(schema, run.allocator());
      this.describer = describers.apply(decoded);
      this.columns = describer.columns();
      this.packed = IntStream.of(packed).mapToObj(decoded::column).toArray(Cells[]::new);
      this.packing = new PackedRows(schema.select(packed));
      regions.add(region);
    }

    Runnable pack(Batch batch, int position) {
      decoded.load(batch, columns);
      encoder.encode(isStored, decoded::column);
      describer.load(batch.size());
      packing.measure(packed, batch.size(), sizes);
      for (int row = 0; row < batch.size(); row++) {
        DatedRow described =
            isStored && !has(encoder, row)
                ? null
                : describer.describe(TableRows.id(position, row), row);
        nodes[row] = described == null ? 0 : node(described, row);
      }
      return () -> chain(batch.size());
    }

    private long node(DatedRow described, int row) {
      boolean isShort = described.end() == Timeline.NO_END && described.number() == 0;
      int flags = described.flags() | (isShort ? IS_SHORT : 0);
      long node = region.allocate(cellsOffset(flags) + sizes[row]);
      Memory.putInt(node + ID, described.id());
      Memory.putInt(node + FLAGS, flags);
      Memory.putLong(node + START, described.start());
      if (!isShort) {
        Memory.putLong(node + END, described.end());
        Memory.putLong(node + NUMBER, described.number());
      }
      packing.pack(packed, row, node + cellsOffset(flags));
      return node;
    }

    private void chain(int size) {
      boolean hasWords = packed[0].type().isWord();
      for (int row = 0; row < size; row++) {
        keys.touchAhead(encoder, row, size);
        if (nodes[row] != 0) {
          long notes = isStored ? keys.find(encoder, row) : keys.add(encoder, row);
          long last = notes + (isStored ? LAST_STORED : LAST_SOURCE);
          if (Memory.getInt(notes + COUNT) == 0) {
            order.add(notes);
            Memory.putLong(
                notes + WORD, hasWords && !packed[0].isNull(row) ? packed[0].word(row) : 0);
          }
          Memory.putInt(notes + COUNT, Memory.getInt(notes + COUNT) + 1);
          Memory.putLong(nodes[row] + PREVIOUS, Memory.getLong(last));
          Memory.putLong(last, nodes[row]);
        }
      }
      run.progress().advance(size);
    }
  }
}
