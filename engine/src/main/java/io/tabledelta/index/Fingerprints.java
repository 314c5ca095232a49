package io.tabledelta.index;

import static io.tabledelta.memory.Memory.BLOCK;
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

  /** Adds a column by its rows' {@code codes}, each the position of a row in {@link #terms}. */
  public void addCoded(int[] codes, long[] terms) {
    for (int row = 0, size = this.size; row < size; row++) {
      low[row] += terms[2 * codes[row]];
      high[row] += terms[2 * codes[row] + 1];
    }
  }

  /** Adds a column whose cells are the rows of another: one for each of these, and then a NULL. */
  public void addSparse(int[] rows, Fingerprints cells) {
    int count = cells.size - 1;
    addSparse(rows, count, cells.low, low);
    addSparse(rows, count, cells.high, high);
  }

  private void addSparse(int[] rows, int count, long[] terms, long[] sums) {
    long absent = terms[count];
    for (int row = 0; row < size; row++) {
      sums[row] += absent;
    }
    for (int i = 0; i < count; i++) {
      sums[rows[i]] += terms[i] - absent;
    }
  }

  /** The halves of each row's fingerprint in turn. Being sums, they can be added to other rows. */
  public long[] terms() {
    long[] terms = new long[2 * size];
    for (int row = 0; row < size; row++) {
      terms[2 * row] = low[row];
      terms[2 * row + 1] = high[row];
    }
    return terms;
  }

  private void addWords(long[] words, int[] lengths, long key0, long key1) {
    for (int row = 0; row < size; row++) {
      addBlock(row, words[row] + key0, lengths[row] + key1);
    }
  }

  private void addBytes(long[] addresses, int[] lengths, int at) {
    for (int row = 0, size = this.size; row < size; row++) {
      if (lengths[row] >= BLOCK) {
        addLong(row, addresses[row], lengths[row], slots[at + 2], slots[at + 3]);
      } else {
        addShort(row, addresses[row], lengths[row], slots[at], slots[at + 1]);
      }
    }
  }

  private void addShort(int row, long address, int length, long key0, long key1) {
    long first = 0;
    long second = 0;
    if (length > 0 && Memory.mayReadBlock(address)) {
      first = Memory.getLong(address) & Memory.mask(length, 0);
      second = Memory.getLong(address + 8) & Memory.mask(length, 8);
    } else if (length > 0) {
      first = Memory.getPrefix(address, Math.min(length, 8));
      second = length > 8 ? Memory.getPrefix(address + 8, length - 8) : 0;
    }
    addBlock(row, first + key0, (second | (long) length << 56) + key1);
  }

  /** A turn of the loop takes two blocks. The last two end the cell, and may overlap others. */
  private void addLong(int row, long address, int length, long key0, long key1) {
    long last = address + length - BLOCK;
    if (length > HashKey.MAX_BYTES) {
      last = address + HashKey.MAX_BYTES - BLOCK;
      partial[row] = true;
      anyPartial = true;
    }
    long key = stream;
    long left = length + Memory.getLong(key);
    long right = Memory.getLong(key + 8);
    long digestLow = key0 + left * right;
    long digestHigh = key1 + unsignedMultiplyHigh(left, right);
    long lastButOne = Math.max(address, last - BLOCK);
    key += BLOCK;
    for (long block = address; block - lastButOne < 0; block += 2 * BLOCK, key += 2 * BLOCK) {
      digestLow += low(block, key) + low(block + BLOCK, key + BLOCK);
      digestHigh += high(block, key) + high(block + BLOCK, key + BLOCK);
    }
    addBlock(
        row,
        digestLow + low(lastButOne, key) + low(last, key + BLOCK),
        digestHigh + high(lastButOne, key) + high(last, key + BLOCK));
  }

  private static long low(long block, long key) {
    return keyed(block, key) * keyed(block + 8, key + 8);
  }

  private static long high(long block, long key) {
    return unsignedMultiplyHigh(keyed(block, key), keyed(block + 8, key + 8));
  }

  private static long keyed(long address, long key) {
    return Memory.getLong(address) + Memory.getLong(key);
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
