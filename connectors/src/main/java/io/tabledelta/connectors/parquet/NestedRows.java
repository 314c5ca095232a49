package io.tabledelta.connectors.parquet;

import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.column.StoredRows;
import io.tabledelta.column.Undecoded;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.util.List;

/**
 * Some rows of one nested column. Each has all its {@linkplain LeafPacker packed entries} of one
 * leaf, then all of the next. They are hashed and compared so, and only those that are read become
 * JSON.
 */
final class NestedRows implements Undecoded, AutoCloseable {
  private final NestedSpeller speller;
  private final int size;
  private final Allocator allocator;
  private final Block block;
  private final StoredColumn packed;

  /** Takes the next so many rows from the leaves. */
  NestedRows(NestedSpeller speller, List<LeafPacker> leaves, int size, Allocator allocator) {
    this.speller = speller;
    this.size = size;
    this.allocator = allocator;
    long bytes = 0;
    for (LeafPacker leaf : leaves) {
      leaf.next(size);
      bytes += leaf.starts[size];
    }
    if (bytes > Integer.MAX_VALUE) {
      throw StoredBatch.tooLarge();
    }
    long offsetBytes = 4L * (size + 1);
    this.block = allocator.allocateUncleared(offsetBytes + bytes + Long.BYTES);
    this.packed = StoredColumn.ofBytes(0, block.address(), block.address() + offsetBytes, bytes);
    join(leaves.toArray(LeafPacker[]::new));
  }

  private void join(LeafPacker[] leaves) {
    if (leaves.length == 1) {
      Memory.copy(leaves[0].starts, packed.values(), size + 1);
      Memory.copy(leaves[0].address(), packed.data(), packed.dataSize());
      return;
    }
    int end = 0;
    Memory.putInt(packed.values(), end);
    for (int row = 0; row < size; row++) {
      for (LeafPacker leaf : leaves) {
        int length = leaf.starts[row + 1] - leaf.starts[row];
        Memory.copy(leaf.address() + leaf.starts[row], packed.data() + end, length);
        end += length;
      }
      Memory.putInt(packed.values() + 4L * (row + 1), end);
    }
  }

  @Override
  public String storage() {
    return speller.storage();
  }

  @Override
  public void readBytes(int[] rows, int from, int to, Cells into) {
    packed.read(0, rows, from, to, into);
  }

  @Override
  public void spell(Cells bytes, int first) {
    speller.spell(bytes, first, allocator);
  }

  @Override
  public boolean markUnlike(int row, Undecoded other, int otherRow, int count, boolean[] unlike) {
    return other instanceof NestedRows theirs
        && rows().markUnlike(row, theirs.rows(), otherRow, count, unlike);
  }

  private StoredRows rows() {
    return new StoredRows(packed, 0, storage());
  }

  @Override
  public void close() {
    block.close();
  }
}
