package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/**
 * Finds the old row for each row of a new batch, and claims it. For one thread.
 *
 * <p>It tries the row after the last match before the index, so tables in one order are read in
 * sequence. When that keeps failing, it looks up a stride of rows at once to overlap cache misses.
 */
final class Prober {
  private static final int STRIDE = KeyIndex.STRIDE;

  private final Part[] oldParts;
  private final long[] oldEntries;
  private final long[] oldLinks;
  private final KeyIndex index;
  private final boolean trustsFingerprints;
  private final int[] found = new int[Batch.MAX_ROWS];
  private int expected;
  private boolean inOrder = true;

  Prober(Side older, KeyIndex index, boolean trustsFingerprints) {
    this.oldParts = older.parts;
    this.oldEntries = new long[oldParts.length];
    this.oldLinks = new long[oldParts.length];
    for (int part = 0; part < oldParts.length; part++) {
      oldEntries[part] = oldParts[part].hashes;
      oldLinks[part] = oldParts[part].links;
    }
    this.index = index;
    this.trustsFingerprints = trustsFingerprints;
  }

  void match(Part part, RowHasher hasher, Region region) {
    long[] hashes = hasher.keyHashes();
    part.partners = region.allocate(4L * part.size);
    for (int from = 0; from < part.size; from += STRIDE) {
      int to = Math.min(from + STRIDE, part.size);
      if (inOrder) {
        findInOrder(hashes, from, to);
      } else {
        findScattered(hashes, from, to);
      }
      inOrder = countInSequence(from, to) * 2 >= to - from;
      part.unmatched +=
          claim(part, hasher.fingerprints().low(), hasher.fingerprints().high(), from, to);
    }
    part.hashes = region.allocate(8L * part.unmatched);
    keepUnmatched(part, hashes);
  }

  private void findInOrder(long[] hashes, int from, int to) {
    int guess = expected;
    for (int row = from; row < to; row++) {
      int part = Side.partOf(guess);
      boolean guessed =
          part < oldParts.length
              && Side.rowOf(guess) < oldParts[part].size
              && Memory.getLong(entry(guess)) == hashes[row];
      int id = guessed ? guess : index.find(hashes[row]);
      found[row] = id;
      guess = id == KeyIndex.NONE ? guess : id + 1;
    }
    expected = guess;
  }

  private void findScattered(long[] hashes, int from, int to) {
    index.touch(hashes, from, to);
    long sum = 0;
    for (int row = from; row < to; row++) {
      found[row] = index.find(hashes[row]);
    }
    for (int row = from; row < to; row++) {
      if (found[row] != KeyIndex.NONE) {
        sum += Memory.getLong(entry(found[row]) + 8) + Memory.getLong(entry(found[row]) + 16);
        sum += Memory.getByte(link(found[row]));
      }
    }
    Memory.consume(sum);
  }

  private int countInSequence(int from, int to) {
    int count = 1;
    for (int row = from + 1; row < to; row++) {
      count += found[row] == found[row - 1] + 1 ? 1 : 0;
    }
    return count;
  }

  /** Returns how many rows found no partner. A row claimed twice is noticed later, by counting. */
  private int claim(Part part, long[] low, long[] high, int from, int to) {
    int unmatched = 0;
    for (int row = from; row < to; row++) {
      int id = found[row];
      Memory.putInt(part.partners + 4L * row, id);
      if (id == KeyIndex.NONE) {
        unmatched++;
      } else {
        long entry = entry(id);
        long difference =
            (Memory.getLong(entry + 8) ^ low[row]) | (Memory.getLong(entry + 16) ^ high[row]);
        boolean identical = difference == 0 && trustsFingerprints;
        Memory.putByte(part.links + row, identical ? Link.IDENTICAL : Link.PAIRED);
        Memory.putByte(link(id), Link.PAIRED);
      }
    }
    return unmatched;
  }

  private void keepUnmatched(Part part, long[] hashes) {
    for (int row = 0, kept = 0; kept < part.unmatched; row++) {
      if (found[row] == KeyIndex.NONE) {
        part.keepHash(part.hashes + 8L * kept++, hashes[row]);
      }
    }
  }

  private long link(int id) {
    return oldLinks[Side.partOf(id)] + Side.rowOf(id);
  }

  private long entry(int id) {
    return oldEntries[Side.partOf(id)] + (long) Side.rowOf(id) * Part.ENTRY_BYTES;
  }
}
