package io.tabledelta.index;

import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;

/**
 * Proves that keys are distinct, by their hashes. It may take two keys for one, so it cannot prove
 * that they are equal. Threads may add at once.
 */
public sealed interface KeySet extends AutoCloseable {
  /** Adds the first so many hashes, and returns false if one seems to be there already. */
  boolean addAll(long[] hashes, int count);

  /** Whether one of the first so many hashes seems to be there. */
  boolean containsAny(long[] hashes, int count);

  @Override
  void close();

  /** A bit for each {@linkplain NumberKeys#number number}: enough for ids with few gaps. */
  final class Bitmap implements KeySet {
    private final Block block;
    private final long lastWord;

    /** Numbers have bits of their own within a range of at least four times so many rows. */
    public Bitmap(long rows, Run run) {
      this.block = run.allocator().allocate(Long.highestOneBit(rows | Long.BYTES));
      this.lastWord = block.size() / Long.BYTES - 1;
    }

    private long wordOf(long number) {
      return block.address() + (number >>> 6 & lastWord) * Long.BYTES;
    }

    /** Neighbours often share a word, which then takes one atomic write. */
    @Override
    public boolean addAll(long[] hashes, int count) {
      long word = block.address();
      long bits = 0;
      long repeated = 0;
      for (int i = 0; i < count; i++) {
        long number = NumberKeys.number(hashes[i]);
        long own = wordOf(number);
        if (own != word) {
          repeated |= set(word, bits);
          word = own;
          bits = 0;
        }
        repeated |= bits & 1L << number;
        bits |= 1L << number;
      }
      return (repeated | set(word, bits)) == 0;
    }

    /** Returns those of the bits that were set before. */
    private static long set(long word, long bits) {
      long before;
      do {
        before = Memory.getLong(word);
      } while (!Memory.compareAndSetLong(word, before, before | bits));
      return before & bits;
    }

    @Override
    public boolean containsAny(long[] hashes, int count) {
      long found = 0;
      for (int i = 0; i < count; i++) {
        long number = NumberKeys.number(hashes[i]);
        found |= Memory.getLong(wordOf(number)) & 1L << number;
      }
      return found != 0;
    }

    @Override
    public void close() {
      block.close();
    }
  }

  /** For keys of any kind, at {@link KeyIndex#ROW_BYTES} a row. */
  final class Hashed implements KeySet {
    private final KeyIndex index;

    public Hashed(long rows, Run run) {
      this.index = new KeyIndex(rows, Long.MIN_VALUE, Long.MAX_VALUE, run);
    }

    @Override
    public boolean addAll(long[] hashes, int count) {
      for (int i = 0; i < count; i++) {
        touchAhead(hashes, i, count);
        if (index.add(hashes[i], 0) != KeyIndex.NONE) {
          return false;
        }
      }
      return true;
    }

    @Override
    public boolean containsAny(long[] hashes, int count) {
      for (int i = 0; i < count; i++) {
        touchAhead(hashes, i, count);
        if (index.find(hashes[i]) != KeyIndex.NONE) {
          return true;
        }
      }
      return false;
    }

    private void touchAhead(long[] hashes, int from, int count) {
      if (from % KeyIndex.STRIDE == 0) {
        index.touch(hashes, from, Math.min(from + KeyIndex.STRIDE, count));
      }
    }

    @Override
    public void close() {
      index.close();
    }
  }
}
