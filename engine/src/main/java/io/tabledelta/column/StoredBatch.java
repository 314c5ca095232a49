package io.tabledelta.column;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows off the heap, in Arrow's layout. */
public final class StoredBatch implements Batch {
  private final @Nullable Block block;
  private final StoredColumn[] stored;
  private final int size;

  /** Copies rows. A column that has no cells, because nobody asked for it, cannot be read. */
  public StoredBatch(Cells[] columns, int size, Allocator allocator) {
    long[] bytes = Arrays.stream(columns).mapToLong(StoredBatch::bytesFor).toArray();
    this.block = allocator.allocate(Arrays.stream(bytes).sum());
    this.stored = new StoredColumn[columns.length];
    this.size = size;
    long next = block.address();
    for (int c = 0; c < columns.length; c++) {
      stored[c] = store(columns[c], next);
      next += bytes[c];
    }
  }

  /** Rows that lie in somebody else's memory. */
  public StoredBatch(StoredColumn[] columns, int size) {
    this.block = null;
    this.stored = columns;
    this.size = size;
  }

  /** How many bytes a copy of these cells takes. */
  public static long bytesFor(Cells cells) {
    long bytes = validityBytes(cells);
    if (cells.type().isWord()) {
      return bytes + 8L * cells.size();
    }
    long data = cells.countBytes();
    if (data > Integer.MAX_VALUE) {
      throw tooLarge();
    }
    return bytes + offsetBytes(cells) + ((data + 7) & -8);
  }

  /** The error for a column whose bytes in one batch are too many for an int. */
  public static TableDeltaException tooLarge() {
    return new TableDeltaException(
        "A few neighbouring values of one column hold over 2 GB. Leave it out with --ignore.");
  }

  private static long offsetBytes(Cells cells) {
    return (cells.size() + 2L) / 2 * 8;
  }

  private static long validityBytes(Cells cells) {
    return (cells.size() + 63L) / 64 * 8;
  }

  private static StoredColumn store(Cells cells, long address) {
    int size = cells.size();
    long values = address + validityBytes(cells);
    long validity = storeValidity(cells, address) ? address : 0;
    if (cells.type().isWord()) {
      for (int row = 0; row < size; row++) {
        Memory.putLong(values + 8L * row, cells.word(row));
      }
      return StoredColumn.ofWords(Long.BYTES, validity, values);
    }
    long data = values + offsetBytes(cells);
    int end = 0;
    for (int row = 0; row < size; row++) {
      if (cells.length(row) > 0) {
        Memory.copy(cells.address(row), data + end, cells.length(row));
        end += cells.length(row);
      }
      Memory.putInt(values + 4L * (row + 1), end);
    }
    return StoredColumn.ofBytes(validity, values, data, end);
  }

  /** Returns whether any cell is NULL. */
  private static boolean storeValidity(Cells cells, long address) {
    long anyNull = 0;
    for (int first = 0; first < cells.size(); first += 64) {
      long nulls = 0;
      for (int row = first; row < Math.min(first + 64, cells.size()); row++) {
        nulls |= (long) (cells.length(row) >>> 31) << row;
      }
      Memory.putLong(address + first / 8, ~nulls);
      anyNull |= nulls;
    }
    return anyNull != 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    for (int i = 0; i < columns.length; i++) {
      stored[columns[i]].read(0, rows, from, to, into[i]);
    }
  }

  @Override
  public Undecoded undecoded(int column) {
    return new StoredRows(stored[column], 0, StoredRows.PLAIN);
  }

  public StoredColumn column(int column) {
    return stored[column];
  }

  /** The one block that holds every column of copied rows. */
  public MemorySegment bytes() {
    return Memory.segment(Objects.requireNonNull(block).address(), block.size());
  }

  @Override
  public void close() {
    if (block != null) {
      block.close();
    }
  }
}
