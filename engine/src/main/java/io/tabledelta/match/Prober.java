package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import java.util.Arrays;

/**
 * Finds the old row for each row of a new batch, and claims it. For one thread.
 *
 * <p>It tries the row after the last match before the index, so tables in one order are read in
 * sequence. When that keeps failing, it looks up a stride of rows at once to overlap cache misses.
 */
final class Prober {
  private static final int STRIDE = KeyIndex.STRIDE;

  private final int[] oldSizes;
  private final long[] oldHashes;
  private final long[] oldLinks;
  private final KeyIndex index;
  private final int[] found = new int[Batch.MAX_ROWS];
  private int expected;
  private boolean inOrder = true;

  Prober(Side older, KeyIndex index) {
    this.oldSizes = Arrays.stream(older.parts).mapToInt(part -> part.size).toArray();
    this.oldHashes = Arrays.stream(older.parts).mapToLong(part -> part.hashes).toArray();
    this.oldLinks = Arrays.stream(older.parts).mapToLong(part -> part.links).toArray();
    this.index = index;
  }

  void match(Part part, long[] hashes, Region region) {
    for (int from = 0; from < part.size; from += STRIDE) {
      int to = Math.min(from + STRIDE, part.size);
      if (inOrder) {
        findInOrder(hashes, from, to);
      } else {
        findScattered(hashes, from, to);
      }
      inOrder = countInSequence(from, to) * 2 >= to - from;
      part.unmatched += claim(part, from, to);
    }
    part.hashes = region.allocate(8L * part.unmatched);
    keepUnmatched(part, hashes);
  }

  private void findInOrder(long[] hashes, int from, int to) {
    int guess = expected;
    for (int row = from; row < to; row++) {
      int part = Side.partOf(guess);
      boolean guessed =
          part < oldSizes.length
              && Side.rowOf(guess) < oldSizes[part]
              && Memory.getLong(oldHashes[part] + 8L * Side.rowOf(guess)) == hashes[row];
      int id = guessed ? guess : index.find(hashes[row]);
      found[row] = id;
      guess = id == KeyIndex.NONE ? guess : id + 1;
    }
    expected = guess;
  }

  private void findScattered(long[] hashes, int from, int to) {
    index.touch(hashes, from, to);
    for (int row = from; row < to; row++) {
      found[row] = index.find(hashes[row]);
    }
  }

  private int countInSequence(int from, int to) {
    int count = 1;
    for (int row = from + 1; row < to; row++) {
      count += found[row] == found[row - 1] + 1 ? 1 : 0;
    }
    return count;
  }

  /** Returns how many rows found no partner. A row claimed twice is noticed later, by counting. */
  private int claim(Part part, int from, int to) {
    int unmatched = 0;
    for (int row = from; row < to; row++) {
      int id = found[row];
      part.setPartner(row, id);
      if (id == KeyIndex.NONE) {
        unmatched++;
      } else {
        part.setLink(row, Link.PAIRED);
        Memory.putByte(oldLinks[Side.partOf(id)] + Side.rowOf(id), Link.PAIRED);
      }
    }
    return unmatched;
  }

  private void keepUnmatched(Part part, long[] hashes) {
    for (int row = 0, kept = 0; kept < part.unmatched; row++) {
      if (found[row] == KeyIndex.NONE) {
        part.keepHash(kept++, hashes[row]);
      }
    }
  }
}
