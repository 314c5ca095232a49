package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Memory;

/**
 * The layout of a part's entries in a {@link RadixJoin}: one for each row, from {@link Part#hashes}
 * on, in the order of their partitions. An entry is a word, with the key's hash above the row's
 * position in the part, and then any fingerprint. Once a new row is matched, its partner and its
 * link take the place of the hash.
 *
 * @param bits how many of a hash's highest bits are its partition: 1 or more
 */
record RadixEntries(int bits, boolean hasFingerprints) {
  static final int LOW = Long.BYTES;
  static final int HIGH = 2 * Long.BYTES;

  private static final long ROW = Batch.MAX_ROWS - 1;
  private static final int LINK_SHIFT = Short.SIZE;

  int partitions() {
    return 1 << bits;
  }

  int entryBytes() {
    return bytes(hasFingerprints);
  }

  static int bytes(boolean hasFingerprints) {
    return Long.BYTES + (hasFingerprints ? FingerprintFilter.BYTES : 0);
  }

  private int partition(long hash) {
    return (int) (hash >>> (Long.SIZE - bits));
  }

  /** Writes a part's entries, and returns where each partition starts among them, and their end. */
  char[] write(Part part, Hashes hashes) {
    char[] bounds = new char[partitions() + 1];
    count(hashes.keys(), part.size, bounds);
    for (int partition = 1; partition < bounds.length; partition++) {
      bounds[partition] += bounds[partition - 1];
    }
    scatter(hashes, part.size, bounds, part.hashes);
    return bounds;
  }

  private void count(long[] keys, int size, char[] counts) {
    for (int row = 0; row < size; row++) {
      counts[partition(keys[row])]++;
    }
  }

  /** Fills each partition from its end, which leaves its start there. */
  private void scatter(Hashes hashes, int size, char[] ends, long first) {
    long[] keys = hashes.keys();
    long[] low = hashes.low();
    long[] high = hashes.high();
    long bytes = entryBytes();
    for (int row = 0; row < size; row++) {
      long entry = first + bytes * --ends[partition(keys[row])];
      Memory.putLong(entry, hash(keys[row]) | row);
      if (hasFingerprints) {
        Memory.putLong(entry + LOW, low[row]);
        Memory.putLong(entry + HIGH, high[row]);
      }
    }
  }

  static long hash(long word) {
    return word & ~ROW;
  }

  static int row(long word) {
    return (int) (word & ROW);
  }

  /** The word of a new row that has been matched. */
  static long outcome(long word, int partner, int link) {
    return (long) partner << Integer.SIZE | (long) link << LINK_SHIFT | row(word);
  }

  /** Gives each row of a new part the outcome that its entry has. */
  void readOutcomes(Part part) {
    long bytes = entryBytes();
    for (int i = 0; i < part.size; i++) {
      long word = Memory.getLong(part.hashes + bytes * i);
      part.setPartner(row(word), (int) (word >> Integer.SIZE));
      part.links.set(row(word), (int) word >> LINK_SHIFT);
    }
  }
}
