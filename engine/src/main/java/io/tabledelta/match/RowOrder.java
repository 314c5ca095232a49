package io.tabledelta.match;

import java.util.Arrays;

/** Guesses, before any row is matched, whether the new side follows the old side's order. */
final class RowOrder {
  private static final int TRIES = 2;
  private static final int NEIGHBOURS = 8;

  private RowOrder() {}

  /**
   * Whether a row of a new batch, with these hashes, has a neighbour that it has in the old side.
   */
  static boolean seemsShared(Side older, long[] hashes, int size) {
    for (int tried = 0; tried < Math.min(TRIES, size); tried++) {
      int row = size * tried / TRIES;
      for (Part part : older.parts) {
        int found = find(hashes[row], part, 0, part.size);
        if (found >= 0) {
          int end = Math.min(part.size, found + NEIGHBOURS);
          return Arrays.stream(hashes, row + 1, Math.min(size, row + NEIGHBOURS))
              .anyMatch(next -> find(next, part, found + 1, end) >= 0);
        }
      }
    }
    return false;
  }

  private static int find(long hash, Part part, int from, int to) {
    for (int row = from; row < to; row++) {
      if (part.hash(row) == hash) {
        return row;
      }
    }
    return -1;
  }
}
