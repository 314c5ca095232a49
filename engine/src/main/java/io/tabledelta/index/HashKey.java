package io.tabledelta.index;

import java.security.SecureRandom;
import java.util.SplittableRandom;

/** The random words that key one run's hashes. Equal seeds give equal keys. */
public final class HashKey {
  /** The most bytes of one value that are hashed. A longer one is always compared by value. */
  static final int MAX_BYTES = 32 << 10;

  static final int WORDS_PER_SLOT = 4;

  /** Two words for a long value's length, then one for each 8 of its bytes. */
  final long[] stream = new long[2 + MAX_BYTES / Long.BYTES];

  /** For each slot, two words for a short value and two for the digest of a long one. */
  final long[] slots;

  /** A key for rows of up to {@code slotCount} columns. */
  public HashKey(long seed, int slotCount) {
    slots = new long[slotCount * WORDS_PER_SLOT];
    SplittableRandom random = new SplittableRandom(seed);
    for (long[] words : new long[][] {stream, slots}) {
      for (int i = 0; i < words.length; i++) {
        words[i] = random.nextLong();
      }
    }
  }

  public static HashKey random(int slotCount) {
    return new HashKey(new SecureRandom().nextLong(), slotCount);
  }
}
