package io.tabledelta.index;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.security.SecureRandom;
import java.util.SplittableRandom;

/** The random words that key one run's hashes. Equal seeds give equal keys. */
public final class HashKey {
  /** The most bytes of one value that are hashed. A longer one is always compared by value. */
  static final int MAX_BYTES = 32 << 10;

  static final int WORDS_PER_SLOT = 4;

  /** The address of two words for a long value's length, then one for each 8 of its bytes. */
  final long stream;

  /** For each slot, two words for a short value and two for the digest of a long one. */
  final long[] slots;

  /** A key for rows of up to {@code slotCount} columns. */
  public HashKey(long seed, int slotCount, Allocator allocator) {
    SplittableRandom random = new SplittableRandom(seed);
    Block words = allocator.allocateHot(2 * Long.BYTES + MAX_BYTES);
    stream = words.address();
    for (long at = 0; at < words.size(); at += Long.BYTES) {
      Memory.putLong(stream + at, random.nextLong());
    }
    slots = new long[slotCount * WORDS_PER_SLOT];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = random.nextLong();
    }
  }

  public static HashKey random(int slotCount, Allocator allocator) {
    return new HashKey(new SecureRandom().nextLong(), slotCount, allocator);
  }
}
