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

/**
 * The entries of a dictionary page, converted once, so that a cell is a copy of two numbers. Each
 * also remembers an entry of another dictionary that it was found to equal. As a batch, it has one
 * column: the entries and then a NULL.
 */
final class Dictionary implements Batch {
  /**
   * A word, a twin and a length, each in an array of its own, since most reads need few of them.
   */
  private static final long ENTRY_BYTES = 2 * Long.BYTES + Integer.BYTES;

  /** Gives each entry a number that no other will have, which an address would not. */
  private static final AtomicLong NUMBERS = new AtomicLong(1);

  private final int count;
  private final long words;
  private final long twins;
  private final long lengths;
  private final long firstNumber;
  private final boolean isWord;

  Dictionary(PageValues values, int count, Leaf leaf, Lease memory, Allocator allocator) {
    Decoding decoding = leaf.decoding();
    this.count = count;
    this.words = memory.take(ENTRY_BYTES * count);
    this.twins = words + 8L * count;
    this.lengths = twins + 8L * count;
    this.firstNumber = NUMBERS.getAndAdd(count);
    this.isWord = decoding.type().isWord();
    try (Cells cells = new Cells(decoding.type(), allocator)) {
      for (int done = 0; done < count; done += cells.size()) {
        cells.clear();
        cells.extend(Math.min(MAX_ROWS, count - done));
        values.fetch(done, EveryRow.ROWS, 0, cells.size(), cells.words(), cells.lengths(), 0);
        leaf.convert(cells, 0);
        if (!isWord && !decoding.conversion().equals(Conversion.NONE)) {
          keepBytes(cells, memory);
        }
        store(cells, done);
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

  private void store(Cells cells, long first) {
    for (int row = 0; row < cells.size(); row++) {
      Memory.putLong(addressOf(first + row), cells.word(row));
      Memory.putLong(twins + 8 * (first + row), 0);
      Memory.putInt(lengths + 4 * (first + row), cells.length(row));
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
    return words + 8 * index;
  }

  long word(long index) {
    return Memory.getLong(addressOf(index));
  }

  int length(long index) {
    return isWord ? 0 : Memory.getInt(lengths + 4 * index);
  }

  /** Whether two entries are known to be identical, from an earlier {@link #compare}. */
  boolean isTwin(long index, Dictionary other, long otherIndex) {
    return Memory.getLong(twins + 8 * index) == other.firstNumber + otherIndex;
  }

  /** Whether two entries are identical. Threads may race here, since all that they note is true. */
  boolean compare(long index, Dictionary other, long otherIndex) {
    boolean identical =
        isWord
            ? word(index) == other.word(otherIndex)
            : length(index) == other.length(otherIndex)
                && Memory.equal(word(index), other.word(otherIndex), length(index));
    if (identical) {
      Memory.putLong(twins + 8 * index, other.firstNumber + otherIndex);
    }
    return identical;
  }
}
