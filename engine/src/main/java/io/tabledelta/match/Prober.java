package io.tabledelta.match;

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
  private static final int PATIENCE = 4;

  private final Part[] oldParts;
  private final long[] oldLinks;
  private final KeyIndex index;
  private final int[] found = new int[STRIDE];
  private int expected;

  /** How many rows in a row were not where they were expected. */
  private int misses;

  Prober(Side older, KeyIndex index) {
    this.oldParts = older.parts;
    this.oldLinks = Arrays.stream(oldParts).mapToLong(part -> part.links.address()).toArray();
    this.index = index;
  }

  /** A row that is claimed twice is noticed later, by counting. */
  void match(Part part, long[] hashes, Region region) {
    part.links.fill(Link.PAIRED);
    for (int row = 0; row < part.size; ) {
      int run = misses < PATIENCE || endsInOrder(part, row) ? follow(part, hashes, row) : 0;
      misses = run > 0 ? 0 : misses + 1;
      row += run;
      int stride = Math.min(misses < PATIENCE ? 1 : STRIDE, part.size - row);
      lookUp(part, hashes, row, stride);
      row += stride;
    }
    part.unmatched = part.links.count(Link.ALONE);
    part.hashes = region.allocate(8L * part.unmatched);
    for (int row = -1, kept = 0; kept < part.unmatched; kept++) {
      row = part.links.next(row + 1, Link.ALONE);
      part.keepHash(kept, hashes[row]);
    }
  }

  /** Among shuffled rows, even trying the expected one would cost a cache miss. */
  private static boolean endsInOrder(Part part, int end) {
    return end < 2 || part.partner(end - 1) == part.partner(end - 2) + 1;
  }

  /** Claims old rows from the expected one on, for as long as they match. Returns how many. */
  private int follow(Part part, long[] hashes, int from) {
    if (Side.batchOf(expected) >= oldParts.length) {
      return 0;
    }
    Part old = oldParts[Side.batchOf(expected)];
    int first = Side.rowOf(expected);
    int most = Math.min(part.size - from, old.size - first);
    int count = 0;
    while (count < most && old.hash(first + count) == hashes[from + count]) {
      part.setPartner(from + count, expected + count);
      count++;
    }
    if (count > 0) {
      old.links.fill(first, count, Link.PAIRED);
      expected += count;
    }
    return count;
  }

  private void lookUp(Part part, long[] hashes, int from, int count) {
    index.touch(hashes, from, from + count);
    for (int i = 0; i < count; i++) {
      found[i] = index.find(hashes[from + i]);
    }
    for (int i = 0; i < count; i++) {
      int id = found[i];
      part.setPartner(from + i, id);
      if (id == KeyIndex.NONE) {
        part.links.set(from + i, Link.ALONE);
      } else {
        Memory.putByte(oldLinks[Side.batchOf(id)] + Side.rowOf(id), (byte) Link.PAIRED);
        expected = id + 1;
      }
    }
  }
}
