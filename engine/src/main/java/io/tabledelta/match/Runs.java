package io.tabledelta.match;

import io.tabledelta.column.Batch;

/**
 * The matched rows of one new part, as runs: neighbours whose partners are neighbours in one old
 * part. Tables in one order have a few long runs. One thread's reusable workspace.
 */
final class Runs {
  /** Runs of this many rows, on average, are quicker to read in place than to fingerprint. */
  private static final int LONG = 8;

  private static final int SAMPLED_PARTS = 16;

  final int[] firstRows = new int[Batch.MAX_ROWS];
  final int[] firstPartners = new int[Batch.MAX_ROWS];
  final int[] lengths = new int[Batch.MAX_ROWS];
  int count;
  int rows;

  /** Whether the new side, to judge by a few of its parts, is mostly in the old side's order. */
  static boolean areLong(Side newer) {
    Runs runs = new Runs();
    long surplus = 0;
    int step = Math.max(1, newer.parts.length / SAMPLED_PARTS);
    for (int position = step / 2; position < newer.parts.length; position += step) {
      surplus += runs.of(newer.parts[position]).surplus();
    }
    return surplus >= 0;
  }

  Runs of(Part part) {
    count = 0;
    rows = 0;
    for (int row = 0; row < part.size; ) {
      int first = row++;
      int partner = part.partner(first);
      if (partner != Side.NONE) {
        int last = Math.min(part.size, first + Batch.MAX_ROWS - Side.rowOf(partner));
        while (row < last && part.partner(row) == partner + row - first) {
          row++;
        }
        firstRows[count] = first;
        firstPartners[count] = partner;
        lengths[count++] = row - first;
        rows += row - first;
      }
    }
    return this;
  }

  boolean areLong() {
    return surplus() >= 0;
  }

  /** One run is forgiven, or no small part could be in order. */
  private int surplus() {
    return rows - LONG * Math.max(count - 1, 0);
  }
}
