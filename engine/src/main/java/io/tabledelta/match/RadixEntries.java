package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Memory;

/**
 * The layout of the entries of a {@link RadixJoin}, one for each row. An entry is a word, and then
 * any fingerprint. The word is the key's hash above the row's id in its {@link Segment}. Once a new
 * row is matched, its partner and its link take the place of the hash.
 *
 * @param partitionBits how many of a hash's highest bits are its partition: 1 or more
 * @param partBits how many bits number the parts of a segment: up to 12
 */
record RadixEntries(int partitionBits, int partBits, boolean hasFingerprints) {
  static final int LOW = Long.BYTES;
  static final int HIGH = 2 * Long.BYTES;
  private static final int LINK_SHIFT = Integer.SIZE - Byte.SIZE;

  /**
   * The entries of a few parts, in the order of their partitions.
   *
   * @param bounds where each partition starts among the entries, and where the last ends
   */
  record Segment(Part[] parts, long address, int[] bounds) {}

  int partitions() {
    return 1 << partitionBits;
  }

  /** The most parts that a segment has. */
  int parts() {
    return 1 << partBits;
  }

  int entryBytes() {
    return bytes(hasFingerprints);
  }

  static int bytes(boolean hasFingerprints) {
    return Long.BYTES + (hasFingerprints ? FingerprintFilter.BYTES : 0);
  }

  int partition(long word) {
    return (int) (word >>> (Long.SIZE - partitionBits));
  }

  int idBits() {
    return partBits + Batch.ROW_BITS;
  }

  long hash(long word) {
    return word & -1L << idBits();
  }

  int id(long word) {
    return (int) word & ~(-1 << idBits());
  }

  /** The word of a new row that has been matched. */
  long outcome(long word, int partner, int link) {
    return (long) partner << Integer.SIZE | (long) link << LINK_SHIFT | id(word);
  }

  /** Gives each new row of a segment the outcome that its entry has. */
  void readOutcomes(Segment segment) {
    Part[] parts = segment.parts();
    long bytes = entryBytes();
    for (int i = 0, size = segment.bounds()[partitions()]; i < size; i++) {
      long word = Memory.getLong(segment.address() + bytes * i);
      Part part = parts[Side.batchOf(id(word))];
      int row = Side.rowOf((int) word);
      part.setPartner(row, (int) (word >> Integer.SIZE));
      part.links.set(row, (int) word >>> LINK_SHIFT);
    }
  }
}
