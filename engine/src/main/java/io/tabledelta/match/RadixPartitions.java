package io.tabledelta.match;

import io.tabledelta.match.RadixEntries.Segment;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** One side's {@link RadixEntries}, to be read a partition at a time. */
final class RadixPartitions {
  final Segment[] segments;
  private final RadixEntries layout;

  /** For each segment and each of its parts, the id in the table of that part's first row. */
  private final int[] firstIds;

  RadixPartitions(Side side, List<Segment> sorted, RadixEntries layout) {
    this.segments = sorted.toArray(Segment[]::new);
    this.layout = layout;
    this.firstIds = new int[segments.length << layout.partBits()];
    IdentityHashMap<Part, Integer> positions = new IdentityHashMap<>();
    for (Part part : side.parts) {
      positions.put(part, positions.size());
    }
    for (int segment = 0; segment < segments.length; segment++) {
      int at = segment << layout.partBits();
      for (Part part : segments[segment].parts()) {
        firstIds[at++] = Side.id(Objects.requireNonNull(positions.get(part)), 0);
      }
    }
  }

  /** The id in the table of the row that has this word in this segment. */
  int id(int segment, long word) {
    int local = layout.id(word);
    return firstIds[segment << layout.partBits() | Side.batchOf(local)] | Side.rowOf(local);
  }

  /** Goes through the entries of one partition. */
  final class Cursor {
    private final int partition;
    private int segment;
    private int passed;

    Cursor(int partition) {
      this.partition = partition;
    }

    /** Lists the next entries' addresses, each with its segment, and returns how many. */
    int next(long[] entries, int[] inSegments) {
      long bytes = layout.entryBytes();
      int count = 0;
      for (; segment < segments.length; segment++, passed = 0) {
        int[] bounds = segments[segment].bounds();
        int first = bounds[partition] + passed;
        int taken = Math.min(bounds[partition + 1] - first, entries.length - count);
        long entry = segments[segment].address() + bytes * first;
        for (int end = count + taken; count < end; count++, entry += bytes) {
          entries[count] = entry;
          inSegments[count] = segment;
        }
        if (count == entries.length) {
          passed += taken;
          break;
        }
      }
      return count;
    }
  }
}
