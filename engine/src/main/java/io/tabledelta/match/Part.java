package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.NumberKeys;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/** A batch, and the addresses of the dense arrays that hold what is known of its rows. */
final class Part {
  final Batch batch;
  final int size;

  /** A {@link Link} for each row, as a byte. */
  final long links;

  /** For each row, its stream's ordinal or {@link Side#NO_STREAM}, as a byte. */
  final long streams;

  /** New side: for each row, the id of its old row, as an int. */
  private final long partners;

  /** How many of the rows are in each stream. */
  final int[] counts = new int[Side.STREAMS];

  /** The hashes of the keys, in order. Old side: of every row. New side: of the unmatched rows. */
  long hashes;

  /** Old side: each row's fingerprint, if the rows are sifted so. */
  long fingerprints;

  /** New side: how many rows found no old row in the index. */
  int unmatched;

  /** The range of the numbers behind the hashes that are kept. */
  long least = Long.MAX_VALUE;

  long greatest = Long.MIN_VALUE;

  Part(Batch batch, boolean isOld, Region region) {
    this.batch = batch;
    this.size = batch.size();
    this.links = region.allocate(2L * size);
    this.streams = links + size;
    this.partners = isOld ? 0 : region.allocate(4L * size);
  }

  byte link(int row) {
    return Memory.getByte(links + row);
  }

  void setLink(int row, byte link) {
    Memory.putByte(links + row, link);
  }

  int partner(int row) {
    return Memory.getInt(partners + 4L * row);
  }

  void setPartner(int row, int oldId) {
    Memory.putInt(partners + 4L * row, oldId);
  }

  long hash(int index) {
    return Memory.getLong(hashes + 8L * index);
  }

  void keepHash(int index, long hash) {
    Memory.putLong(hashes + 8L * index, hash);
    least = Math.min(least, NumberKeys.number(hash));
    greatest = Math.max(greatest, NumberKeys.number(hash));
  }

  /** Old side: how many rows have a partner. Their links are the only ones that are not zero. */
  int countClaimed() {
    int claimed = 0;
    for (int row = 0; row < size; row += Long.BYTES) {
      claimed += Long.bitCount(Memory.getPrefix(links + row, Math.min(Long.BYTES, size - row)));
    }
    return claimed;
  }
}
