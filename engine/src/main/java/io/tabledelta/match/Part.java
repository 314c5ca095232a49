package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.NumberKeys;
import io.tabledelta.memory.Memory;

/** A batch, and the addresses of the dense arrays that hold what is known of its rows. */
final class Part {
  /** An old row's entry: its key's hash, then the two halves of its fingerprint. */
  static final int ENTRY_BYTES = 24;

  final Batch batch;
  final int size;

  /** A {@link Link} for each row, as a byte. */
  final long links;

  /** For each row, its stream's ordinal or {@link Side#NO_STREAM}, as a byte. */
  final long streams;

  /** How many of the rows are in each stream. */
  final int[] counts = new int[Side.STREAMS];

  /** Old side: an entry for each row. New side: the key hashes of the unmatched rows, in order. */
  long hashes;

  /** New side: for each row, the id of its old row, as an int. */
  long partners;

  /** New side: how many rows found no old row in the index. */
  int unmatched;

  /** The range of the numbers behind the hashes that are kept. */
  long least = Long.MAX_VALUE;

  long greatest = Long.MIN_VALUE;

  Part(Batch batch, long flags) {
    this.batch = batch;
    this.size = batch.size();
    this.links = flags;
    this.streams = flags + size;
  }

  void keepHash(long address, long hash) {
    Memory.putLong(address, hash);
    least = Math.min(least, NumberKeys.number(hash));
    greatest = Math.max(greatest, NumberKeys.number(hash));
  }
}
