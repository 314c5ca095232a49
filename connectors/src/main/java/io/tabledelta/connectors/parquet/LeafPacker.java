package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.PackedCell;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Packs the entries of one leaf of a nested column, a batch of rows after another. An entry is its
 * repetition level as a byte, and a {@link PackedCell}; if that is NULL, the definition level
 * follows.
 */
final class LeafPacker implements AutoCloseable {
  /** The bytes of an entry that has no value. */
  static final int NULL_ENTRY = 3;

  private static final int ENTRIES_AT_ONCE = 1024;

  /** The most that an entry takes besides the bytes of a text. */
  private static final int ENTRY_ROOM = 2 + Long.BYTES;

  /** Where each row of the batch starts among the bytes, and then where the last one ends. */
  final int[] starts = new int[Batch.MAX_ROWS + 1];

  private final Chunk chunk;
  private final Queue<Page> pages;
  private final Allocator allocator;
  private final Cells values;
  private Block bytes;
  private int used;
  private int rows;

  /** The next entry of the first page, and how many of that page's values come before it. */
  private int entry;

  private int value;

  LeafPacker(Chunk chunk, Allocator allocator) {
    this.chunk = chunk;
    this.pages = new ArrayDeque<>(chunk.pages());
    this.allocator = allocator;
    this.values = new Cells(chunk.leaf().decoding().type(), allocator);
    this.bytes = allocator.allocateUncleared(ENTRY_ROOM);
  }

  /** The address of the batch's bytes. */
  long address() {
    return bytes.address();
  }

  /** Packs the next so many rows, in place of the last. */
  void next(int size) {
    used = 0;
    rows = 0;
    for (boolean goesOn = true; goesOn && !pages.isEmpty(); ) {
      goesOn = packSome(pages.element(), size);
    }
    require(rows == size && starts[0] == 0, NestedSpeller.FAULT);
    starts[size] = used;
  }

  /** Returns false once it has met the row after the batch. */
  private boolean packSome(Page page, int size) {
    DecodedPage decoded = page.decoded();
    int count = Math.min(ENTRIES_AT_ONCE, page.header().count() - entry);
    int end = entry + count;
    values.clear();
    decoded.read(
        value, Batch.EveryRow.ROWS, 0, Math.min(count, decoded.readable() - value), values);
    makeRoom(used + (long) count * ENTRY_ROOM + values.countBytes());
    pack(decoded, end, size);
    boolean goesOn = entry == end;
    if (entry == page.header().count()) {
      pages.remove().unload();
      entry = 0;
      value = 0;
    }
    return goesOn;
  }

  /** No branch tells where a row starts, since none could be predicted. */
  private void pack(DecodedPage page, int end, int size) {
    int present = chunk.leaf().node().definition();
    boolean isWord = values.type().isWord();
    long first = bytes.address();
    long next = first + used;
    int row = rows;
    int taken = 0;
    int at = entry;
    for (; at < end; at++) {
      int repetition = page.repetition(at);
      int definition = page.definition(at);
      starts[row] = (int) (next - first);
      if (row == size && repetition == 0) {
        break;
      }
      row += (repetition - 1) >>> 31;
      Memory.putByte(next, (byte) repetition);
      if (definition == present && !values.isNull(taken++)) {
        next = PackedCell.write(values, isWord, taken - 1, next + 1);
      } else {
        Memory.putByte(next + 1, PackedCell.NULL);
        Memory.putByte(next + 2, (byte) definition);
        next += NULL_ENTRY;
      }
    }
    used = (int) (next - first);
    rows = row;
    value += taken;
    entry = at;
  }

  private void makeRoom(long needed) {
    if (needed > Integer.MAX_VALUE) {
      throw StoredBatch.tooLarge();
    }
    if (needed > bytes.size()) {
      Block larger = allocator.allocateUncleared(needed + needed / 2);
      Memory.copy(bytes.address(), larger.address(), used);
      bytes.close();
      bytes = larger;
    }
  }

  @Override
  public void close() {
    values.close();
    bytes.close();
    chunk.unload();
  }
}
