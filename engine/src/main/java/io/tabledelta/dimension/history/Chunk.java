package io.tabledelta.dimension.history;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.dimension.Dimension;
import io.tabledelta.dimension.Duty;
import io.tabledelta.memory.Allocator;
import io.tabledelta.value.Values;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a scanned batch while rows are dropped from it. Dropping goes by a row's position
 * in the scanned batch; reading, once it is {@link #compact compacted}, by its position in the
 * rest.
 */
public final class Chunk implements Batch {
  /** Below this, a copy frees less than it costs. */
  private static final int FEW_ROWS = 64;

  final long position;
  final int scannedSize;

  /** How many rows of the table come before it. Known once the scan is over. */
  long before;

  private final Dimension dimension;
  private final int[] columns;
  private final Allocator allocator;
  private final BitSet alive = new BitSet();
  private int aliveCount;
  private Batch batch;

  /** For each row of a copy, its position in the scanned batch; null until there is a copy. */
  private short @Nullable [] origins;

  Chunk(Batch batch, long position, Dimension dimension, int[] columns, Allocator allocator) {
    this.batch = batch;
    this.position = position;
    this.scannedSize = batch.size();
    this.dimension = dimension;
    this.columns = columns;
    this.allocator = allocator;
    this.aliveCount = scannedSize;
    alive.set(0, scannedSize);
  }

  void drop(int scannedRow) {
    alive.clear(scannedRow);
    aliveCount--;
  }

  boolean isWorthCompacting() {
    return aliveCount < size()
        && (aliveCount == 0 || (size() >= FEW_ROWS && aliveCount <= size() / 2));
  }

  /** Frees the dropped rows, by copying the others through {@code workspace}. */
  void compact(Rows workspace) {
    if (aliveCount < size()) {
      int[] rows = IntStream.range(0, size()).filter(row -> alive.get(origin(row))).toArray();
      Batch copy = copy(rows, workspace);
      short[] kept = new short[rows.length];
      for (int i = 0; i < rows.length; i++) {
        kept[i] = (short) origin(rows[i]);
      }
      batch.close();
      batch = copy;
      origins = kept;
    }
  }

  /** Takes some rows out of a compacted chunk, and returns them. */
  Batch remove(int[] rows, Rows workspace) {
    Batch removed = copy(rows, workspace);
    IntStream.of(rows).forEach(row -> drop(origin(row)));
    compact(workspace);
    return removed;
  }

  private Batch copy(int[] rows, Rows workspace) {
    workspace.clear();
    batch.read(
        columns,
        rows,
        0,
        rows.length,
        IntStream.of(columns).mapToObj(workspace::column).toArray(Cells[]::new));
    return new StoredBatch(workspace.columns(), rows.length, allocator);
  }

  void free() {
    batch.close();
  }

  int origin(int row) {
    return origins == null ? row : origins[row];
  }

  @Override
  public int size() {
    return origins == null ? scannedSize : origins.length;
  }

  @Override
  public void read(int[] wanted, int[] rows, int from, int to, Cells[] into) {
    batch.read(wanted, rows, from, to, into);
  }

  @Override
  public String locate(int row) {
    String own = origins == null ? batch.locate(row) : null;
    String place = own != null ? own : "row " + (before + origin(row) + 1);
    if (!dimension.has(Duty.SURROGATE)) {
      return place;
    }
    Field surrogate = dimension.field(Duty.SURROGATE);
    try (Cells cell = new Cells(surrogate.type(), allocator)) {
      batch.read(
          new int[] {dimension.column(Duty.SURROGATE)}, new int[] {row}, 0, 1, new Cells[] {cell});
      return "%s (%s %s)".formatted(place, surrogate.name(), Values.text(cell, 0));
    }
  }
}
