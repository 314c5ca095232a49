package io.tabledelta.match;

import io.tabledelta.change.Marks;
import io.tabledelta.column.Batch;
import io.tabledelta.index.NumberKeys;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/** A batch, and the addresses of the dense arrays that hold what is known of its rows. */
final class Part {
  final Batch batch;
  final int size;

  /** Each row's {@link Link}. */
  final Marks links;

  /** New side: for each row, the id of its old row, as an int. */
  private final long partners;

  /**
   * The hashes of the keys, while rows are matched. Old side: of every row. New side: of the
   * unmatched rows. A {@link RadixJoin} may put an old part's entries here.
   */
  long hashes;

  /** Old side: each row's fingerprint, if the rows are filtered so. */
  long fingerprints;

  /** New side: how many rows found no old row in the index. */
  int unmatched;

  /** The range of the numbers behind the hashes that are kept. */
  long least = Long.MAX_VALUE;

  long greatest = Long.MIN_VALUE;

  Part(Batch batch, boolean isOld, Region region) {
    this.batch = batch;
    this.size = batch.size();
    this.links = Marks.allocate(size, region);

    this.partners = isOld ? 0 : region.allocate(4L * size);
    links.fill(Link.ALONE);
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

  /** Old side: reads the hash of every row. */
  void readHashes(long[] into) {
    for (int row = 0; row < size; row++) {
      into[row] = hash(row);
    }
  }

  void keepHash(int index, long hash) {
    Memory.putLong(hashes + 8L * index, hash);
    least = Math.min(least, NumberKeys.number(hash));
    greatest = Math.max(greatest, NumberKeys.number(hash));
  }
}
