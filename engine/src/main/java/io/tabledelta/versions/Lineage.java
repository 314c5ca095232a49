package io.tabledelta.versions;

import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.bind.Keys;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Memory;
import io.tabledelta.plan.Dimension;
import io.tabledelta.spi.Run;
import io.tabledelta.versions.VersionScan.Scanned;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Every version of a dimension, grouped by key and in order of time, as a few numbers each. The key
 * and the surrogate key are kept too, but no other value.
 */
public final class Lineage {
  /**
   * One row. Times are on the table's {@link Timeline}, and ranges half-open.
   *
   * @param end {@link Timeline#NO_END} if there is none
   * @param low with {@code high}, a fingerprint of the row's compared values
   * @param position its number in the table, from 0
   * @param batch with {@code row}, where its key is kept
   */
  public record Version(
      long start,
      long end,
      long number,
      long surrogate,
      boolean isOpen,
      boolean hasUnknownFlag,
      boolean flagDisagrees,
      long low,
      long high,
      long position,
      int batch,
      int row) {}

  /** Takes some keys on one thread, and is used again for others. */
  public interface Visitor {
    /** Takes one key's versions, oldest first. */
    void visit(List<Version> versions);

    /** Returns a step for those keys. The steps run one at a time, in the table's order. */
    default Runnable finish() {
      return () -> {};
    }
  }

  // The notes on a key: the version that was scanned last, and the position of its first row.
  private static final int LAST_SCANNED = 0;
  private static final int FIRST_POSITION = 8;
  private static final int NOTE_BYTES = 16;

  // A version's bytes. Each points to the one of its key that was scanned before it.
  private static final int START = 0;
  private static final int END = 8;
  private static final int NUMBER = 16;
  private static final int SURROGATE = 24;
  private static final int LOW = 32;
  private static final int HIGH = 40;
  private static final int PREVIOUS = 48;
  private static final int KEY = 56;
  private static final int BATCH = 64;
  private static final int ROW = 68;
  private static final int BYTES = 72;
  private static final int IS_OPEN = 1 << 16;
  private static final int UNKNOWN_FLAG = 1 << 17;
  private static final int FLAG_DISAGREES = 1 << 18;

  /** The versions of one scanned batch, and the cells that name them. */
  private static final class Piece {
    final long position;
    final long versions;
    final StoredBatch names;
    long before;

    Piece(long position, long versions, StoredBatch names) {
      this.position = position;
      this.versions = versions;
      this.names = names;
    }
  }

  private final History history;
  private final int[] named;
  private final SharedKeyTable keys;
  private final Run run;
  private final List<Piece> scanned = new ArrayList<>();
  private final List<Piece> inOrder;
  private final Comparator<Version> order;
  private final LongAdder lowSurrogates = new LongAdder();
  private long rows;

  /** Scans the table, with a fingerprint of the columns {@code compared}. */
  public Lineage(History history, Keys key, int[] compared, Run run) {
    Dimension dimension = history.dimension();
    this.history = history;
    this.named = Schema.union(key.columns(), new int[] {dimension.identifier()});
    this.keys = new SharedKeyTable(NOTE_BYTES, run);
    this.run = run;
    HashKey hashKey = HashKey.random(compared.length, run.allocator());
    VersionScan.scan(
        history,
        history.table.reader(),
        key,
        Schema.union(compared, named),
        new int[0],
        run,
        () -> {
          Fingerprints fingerprints = new Fingerprints(hashKey);
          return batch -> take(batch, compared, fingerprints);
        });
    this.inOrder =
        scanned.stream().sorted(Comparator.comparingLong(piece -> piece.position)).toList();
    for (Piece piece : inOrder) {
      piece.before = rows;
      rows += piece.names.size();
    }
    this.order =
        Comparator.comparingLong(Version::start)
            .thenComparingLong(Version::end)
            .thenComparingLong(Version::number)
            .thenComparing(Version::isOpen)
            .thenComparingLong(Version::surrogate)
            .thenComparingLong(Version::position);
  }

  private void take(Scanned batch, int[] compared, Fingerprints fingerprints) {
    int size = batch.batch().size();
    fingerprints.reset(size);
    for (int slot = 0; slot < compared.length; slot++) {
      fingerprints.add(batch.column(compared[slot]), slot);
    }
    fingerprints.finish();
    long first = history.allocator().allocate((long) BYTES * size).address();
    Versions versions = batch.versions();
    for (int row = 0; row < size; row++) {
      long at = first + (long) BYTES * row;
      if (versions.hasLowSurrogate(row)) {
        lowSurrogates.increment();
      }
      Memory.putLong(at + START, versions.start(row));
      Memory.putLong(at + END, versions.end(row));
      Memory.putLong(at + NUMBER, versions.number(row));
      Memory.putLong(at + SURROGATE, versions.surrogate(row));
      Memory.putLong(at + LOW, fingerprints.low()[row]);
      Memory.putLong(at + HIGH, fingerprints.high()[row]);
      Memory.putInt(
          at + ROW,
          row
              | (versions.isOpen(row) ? IS_OPEN : 0)
              | (versions.hasUnknownFlag(row) ? UNKNOWN_FLAG : 0)
              | (versions.flagDisagrees(row) ? FLAG_DISAGREES : 0));
    }
    StoredBatch names =
        new StoredBatch(
            IntStream.of(named).mapToObj(batch::column).toArray(Cells[]::new),
            size,
            history.allocator());
    link(new Piece(batch.position(0), first, names), batch.keys());
    batch.batch().close();
  }

  private void link(Piece piece, KeyEncoder encoded) {
    int batch = register(piece);
    keys.addAll(
        encoded,
        (row, key) -> {
          long at = piece.versions + (long) BYTES * row;
          long previous = Memory.getLong(key + LAST_SCANNED);
          Memory.putInt(at + BATCH, batch);
          Memory.putLong(at + KEY, key);
          Memory.putLong(at + PREVIOUS, previous);
          Memory.putLong(key + LAST_SCANNED, at);
          if (previous == 0 || piece.position + row < Memory.getLong(key + FIRST_POSITION)) {
            Memory.putLong(key + FIRST_POSITION, piece.position + row);
          }
        });
  }

  private synchronized int register(Piece piece) {
    scanned.add(piece);
    return scanned.size() - 1;
  }

  public long rows() {
    return rows;
  }

  /** How many rows have a surrogate key of zero or below. */
  public long lowSurrogates() {
    return lowSurrogates.sum();
  }

  public long keys() {
    return keys.size();
  }

  /**
   * Hands over each key's versions, in parallel. A visitor gets no more keys at once than a batch
   * has rows.
   */
  public void forEachKey(Supplier<Visitor> visitors) {
    run.workers()
        .forEachInOrder(
            inOrder.size(),
            () -> {
              Visitor visitor = visitors.get();
              return piece -> {
                visitFirstRows(inOrder.get(piece), visitor);
                return visitor.finish();
              };
            });
  }

  private void visitFirstRows(Piece piece, Visitor visitor) {
    for (int row = 0; row < piece.names.size(); row++) {
      long key = Memory.getLong(piece.versions + (long) BYTES * row + KEY);
      if (Memory.getLong(key + FIRST_POSITION) == piece.position + row) {
        visitor.visit(versionsFrom(Memory.getLong(key + LAST_SCANNED)));
      }
    }
  }

  private List<Version> versionsFrom(long last) {
    List<Version> versions = new ArrayList<>(2);
    for (long at = last; at != 0; at = Memory.getLong(at + PREVIOUS)) {
      versions.add(read(at));
    }
    versions.sort(order);
    return versions;
  }

  private Version read(long at) {
    int bits = Memory.getInt(at + ROW);
    int batch = Memory.getInt(at + BATCH);
    int row = bits & (Batch.MAX_ROWS - 1);
    return new Version(
        Memory.getLong(at + START),
        Memory.getLong(at + END),
        Memory.getLong(at + NUMBER),
        Memory.getLong(at + SURROGATE),
        (bits & IS_OPEN) != 0,
        (bits & UNKNOWN_FLAG) != 0,
        (bits & FLAG_DISAGREES) != 0,
        Memory.getLong(at + LOW),
        Memory.getLong(at + HIGH),
        scanned.get(batch).before + row,
        batch,
        row);
  }

  /** Appends a version's cell of a key's column, or of the surrogate key. */
  public void read(Version version, int column, Cells into) {
    int row = version.row();
    StoredColumn stored =
        scanned.get(version.batch()).names.column(Arrays.binarySearch(named, column));
    stored.read(0, Batch.EveryRow.ROWS, row, row + 1, into);
  }
}
