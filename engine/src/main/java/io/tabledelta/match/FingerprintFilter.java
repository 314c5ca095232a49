package io.tabledelta.match;

import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Filters by fingerprints, which costs one cache miss a row whatever the order and the width. For
 * one thread.
 */
final class FingerprintFilter {
  static final int BYTES = 2 * Long.BYTES;

  private final long[] oldFingerprints;
  private int resting;

  /** Every old part must have been given to {@link #keep}. */
  FingerprintFilter(Side older) {
    this.oldFingerprints =
        Arrays.stream(older.parts).mapToLong(part -> part.fingerprints).toArray();
  }

  /** Stores a part's fingerprints from an address on. */
  static void keep(Part oldPart, Hashes hashes, long address) {
    long[] low = hashes.low();
    long[] high = hashes.high();
    oldPart.fingerprints = address;
    for (int row = 0; row < oldPart.size; row++, address += BYTES) {
      Memory.putLong(address, low[row]);
      Memory.putLong(address + Long.BYTES, high[row]);
    }
  }

  /** Reads back what was kept. */
  static void read(Part oldPart, Hashes into) {
    long[] low = into.low();
    long[] high = into.high();
    long address = oldPart.fingerprints;
    for (int row = 0; row < oldPart.size; row++, address += BYTES) {
      low[row] = Memory.getLong(address);
      high[row] = Memory.getLong(address + Long.BYTES);
    }
  }

  /** Where nearly all rows differ, it leaves most parts unfiltered. */
  void apply(Part part, Supplier<Hashes> hasher) {
    if (resting > 0) {
      resting--;
      return;
    }
    apply(part, hasher.get());
    resting =
        4 * part.links.count(Link.IDENTICAL) < part.links.count(Link.PAIRED)
            ? UnchangedFilter.REST
            : 0;
  }

  private void apply(Part part, Hashes hashes) {
    for (int from = 0; from < part.size; from += KeyIndex.STRIDE) {
      int to = Math.min(from + KeyIndex.STRIDE, part.size);
      if (Math.abs((long) part.partner(to - 1) - part.partner(from)) > 2 * KeyIndex.STRIDE) {
        touch(part, from, to);
      }
      apply(part, hashes.low(), hashes.high(), from, to);
    }
  }

  private void touch(Part part, int from, int to) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      int partner = part.partner(row);
      sum += partner == Side.NONE ? 0 : Memory.getLong(fingerprint(partner));
    }
    Memory.consume(sum);
  }

  private void apply(Part part, long[] low, long[] high, int from, int to) {
    for (int row = from; row < to; row++) {
      int partner = part.partner(row);
      if (partner != Side.NONE) {
        long old = fingerprint(partner);
        long difference =
            (Memory.getLong(old) ^ low[row]) | (Memory.getLong(old + Long.BYTES) ^ high[row]);
        part.links.set(row, Link.ofPair(difference));
      }
    }
  }

  private long fingerprint(int oldId) {
    return oldFingerprints[Side.batchOf(oldId)] + (long) BYTES * Side.rowOf(oldId);
  }
}
