package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Conversion;
import io.tabledelta.binary.Decoding;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * The entries of a dictionary page, converted once, so that a cell is a copy of two numbers. Each
 * also remembers an entry of another dictionary that it was found to equal. As a batch, it has one
 * column: the entries and then a NULL.
 */
final class Dictionary implements Batch {
  private static final long WORD = 0;
  private static final long TWIN = 8;
  private static final long LENGTH = 16;
  private static final long ENTRY_BYTES = 24;
  private static final int[] EVERY_ROW = IntStream.range(0, Batch.MAX_ROWS).toArray();

  /** Gives each entry a number that no other will have, which an address would not. */
  private static final AtomicLong NUMBERS = new AtomicLong(1);

  private final int count;
  private final long entries;
  private final long firstNumber;
  private final boolean isWord;

  Dictionary(PageValues values, int count, Leaf leaf, Lease memory, Allocator allocator) {
    Decoding decoding = leaf.decoding();
    this.count = count;
    this.entries = memory.take(ENTRY_BYTES * count);
    this.firstNumber = NUMBERS.getAndAdd(count);
    this.isWord = decoding.type().isWord();
    try (Cells cells = new Cells(decoding.type(), allocator)) {
      for (int done = 0; done < count; done += cells.size()) {
        cells.clear();
        cells.extend(Math.min(EVERY_ROW.length, count - done));
        values.fetch(done, EVERY_ROW, 0, cells.size(), cells.words(), cells.lengths(), 0);
        leaf.convert(cells, 0);
        if (!isWord && !decoding.conversion().equals(Conversion.NONE)) {
          keepBytes(cells, memory);
        }
        store(cells, addressOf(done));
      }
    }
  }

  /** The bytes that a conversion makes would end with the cells. */
  private static void keepBytes(Cells cells, Lease memory) {
    long next = memory.take(Arrays.stream(cells.lengths(), 0, cells.size()).asLongStream().sum());
    for (int row = 0; row < cells.size(); next += cells.length(row++)) {
      Memory.copy(cells.address(row), next, cells.length(row));
      cells.set(row, next, cells.length(row));
    }
  }

  private static void store(Cells cells, long entry) {
    for (int row = 0; row < cells.size(); row++, entry += ENTRY_BYTES) {
      Memory.putLong(entry + WORD, cells.word(row));
      Memory.putLong(entry + TWIN, 0);
      Memory.putInt(entry + LENGTH, cells.length(row));
    }
  }

  @Override
  public int size() {
    return count + 1;
  }

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    for (int i = from; i < to; i++) {
      if (rows[i] == count) {
        into[0].addNull();
      } else {
        into[0].addView(word(rows[i]), length(rows[i]));
      }
    }
  }

  long addressOf(long index) {
    return entries + ENTRY_BYTES * index;
  }

  long word(long index) {
    return Memory.getLong(addressOf(index) + WORD);
  }

  int length(long index) {
    return Memory.getInt(addressOf(index) + LENGTH);
  }

  /** Whether two entries are known to be identical, from an earlier {@link #compare}. */
  boolean isTwin(long index, Dictionary other, long otherIndex) {
    return Memory.getLong(addressOf(index) + TWIN) == other.firstNumber + otherIndex;
  }

  /** Whether two entries are identical. Threads may race here, since all that they note is true. */
  boolean compare(long index, Dictionary other, long otherIndex) {
    boolean identical =
        isWord
            ? word(index) == other.word(otherIndex)
            : length(index) == other.length(otherIndex)
                && Memory.equal(word(index), other.word(otherIndex), length(index));
    if (identical) {
      Memory.putLong(addressOf(index) + TWIN, other.firstNumber + otherIndex);
    }
    return identical;
  }
}
