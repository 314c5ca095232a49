package io.tabledelta.index;

import static java.lang.Math.unsignedMultiplyHigh;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The 128-bit fingerprints of a batch's rows, built a column at a time. For one thread.
 *
 * <p>The construction is NH, from UMAC (Black, Halevi, Krawczyk, Krovetz and Rogaway, 1999), on
 * 64-bit words: the sum of (m0 + k0)(m1 + k1) over 16-byte blocks, each block with its own key
 * words. A cell of under 16 bytes is one block, with its length or NULL mark. A longer one is
 * digested by NH first, length included. The two halves are summed apart, which costs one bit, and
 * the second level another: two different rows collide for at most one key in 2<sup>62</sup>.
 */
public final class Fingerprints {
  private static final int BLOCK = 16;

  private final long stream;
  private final long[] slots;
  private final long[] low = new long[Batch.MAX_ROWS];
  private final long[] high = new long[Batch.MAX_ROWS];
  private final boolean[] partial = new boolean[Batch.MAX_ROWS];
  private boolean anyPartial;
  private int size;

  public Fingerprints(HashKey key) {
    this.stream = key.stream;
    this.slots = key.slots;
  }

  public void reset(int rows) {
    size = rows;
    Arrays.fill(low, 0, rows, 0);
    Arrays.fill(high, 0, rows, 0);
    Arrays.fill(partial, 0, rows, false);
    anyPartial = false;
  }

  /** Adds a column. Each column of a row needs a slot of its own, the same on both sides. */
  public void add(Cells cells, int slot) {
    int at = slot * HashKey.WORDS_PER_SLOT;
    if (cells.type().isWord()) {
      addWords(cells.words(), cells.lengths(), slots[at], slots[at + 1]);
    } else {
      addBytes(cells.words(), cells.lengths(), at);
    }
  }

  private void addWords(long[] words, int[] lengths, long key0, long key1) {
    for (int row = 0; row < size; row++) {
      addBlock(row, words[row] + key0, lengths[row] + key1);
    }
  }

  private void addBytes(long[] addresses, int[] lengths, int at) {
    long key0 = slots[at];
    long key1 = slots[at + 1];
    for (int row = 0; row < size; row++) {
      int length = lengths[row];
      if (length >= BLOCK) {
        addLong(row, addresses[row], length, at);
      } else {
        // No branch on the length, which no processor could predict. An empty cell may point
        // anywhere.
        int bytes = Math.max(length, 0);
        long address = bytes == 0 ? stream + 1 : addresses[row];
        int first = Math.min(bytes, Long.BYTES);
        long rest = Memory.getPrefix(address + first, bytes - first) | ((long) length << 56);
        addBlock(row, Memory.getPrefix(address, first) + key0, rest + key1);
      }
    }
  }

  private void addLong(int row, long address, int length, int at) {
    int hashed = Math.min(length, HashKey.MAX_BYTES);
    if (hashed < length) {
      partial[row] = true;
      anyPartial = true;
    }
    long key = stream;
    long left = length + Memory.getLong(key);
    long right = Memory.getLong(key + Long.BYTES);
    long digestLow = left * right;
    long digestHigh = unsignedMultiplyHigh(left, right);
    // The last block is the last 16 bytes, and so may overlap the one before.
    long last = address + hashed - BLOCK;
    for (long block = address; ; block = Math.min(block + BLOCK, last)) {
      key += BLOCK;
      left = Memory.getLong(block) + Memory.getLong(key);
      right = Memory.getLong(block + Long.BYTES) + Memory.getLong(key + Long.BYTES);
      digestLow += left * right;
      digestHigh += unsignedMultiplyHigh(left, right);
      if (block == last) {
        break;
      }
    }
    addBlock(row, digestLow + slots[at + 2], digestHigh + slots[at + 3]);
  }

  private void addBlock(int row, long left, long right) {
    low[row] += left * right;
    high[row] += unsignedMultiplyHigh(left, right);
  }

  /** Folds what was added so far into one well-mixed word for each row. */
  public void fold(long[] into, long mask) {
    for (int row = 0; row < size; row++) {
      long mixed = (low[row] ^ high[row]) * 0x9E3779B97F4A7C15L;
      into[row] = (mixed ^ mixed >>> 29) & mask;
    }
  }

  /** Makes the fingerprint of a row that was hashed only in part equal to no other. */
  public void finish() {
    for (int row = 0; anyPartial && row < size; row++) {
      if (partial[row]) {
        low[row] = ThreadLocalRandom.current().nextLong();
        high[row] = ThreadLocalRandom.current().nextLong();
      }
    }
  }

  public long[] low() {
    return low;
  }

  public long[] high() {
    return high;
  }
}
