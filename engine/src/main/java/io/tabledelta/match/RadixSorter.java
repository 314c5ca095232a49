package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.match.RadixEntries.Segment;
import io.tabledelta.memory.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Sorts the hashes of a few parts at a time into {@link Segment}s. For one thread. */
final class RadixSorter {
  private final RadixEntries layout;
  private final LongUnaryOperator memory;
  private final List<Segment> segments = new ArrayList<>();

  /** What is not sorted yet. */
  private final List<Part> parts = new ArrayList<>();

  private final long[] words;
  private final long[] low;
  private final long[] high;
  private int size;

  private final Hashes kept =
      new Hashes(new long[Batch.MAX_ROWS], new long[Batch.MAX_ROWS], new long[Batch.MAX_ROWS]);

  /** {@code memory} gives the address of so many bytes. */
  RadixSorter(RadixEntries layout, LongUnaryOperator memory) {
    this.layout = layout;
    this.memory = memory;
    this.words = new long[1 << layout.idBits()];
    this.low = new long[layout.hasFingerprints() ? words.length : 0];
    this.high = new long[low.length];
  }

  void add(Part part, Hashes hashes) {
    if (parts.size() == layout.parts()) {
      flush();
    }
    addWords(hashes.keys(), part.size, Side.id(parts.size(), 0));
    if (layout.hasFingerprints()) {
      System.arraycopy(hashes.low(), 0, low, size, part.size);
      System.arraycopy(hashes.high(), 0, high, size, part.size);
    }
    size += part.size;
    parts.add(part);
  }

  private void addWords(long[] keys, int count, int firstId) {
    for (int row = 0; row < count; row++) {
      words[size + row] = layout.hash(keys[row]) | firstId | row;
    }
  }

  private void flush() {
    if (!parts.isEmpty()) {
      sortTo(memory.applyAsLong((long) layout.entryBytes() * size));
    }
  }

  /** Makes one segment of old parts, in the place of the hashes that they keep end to end. */
  void sortInPlace(List<Part> adjacent) {
    for (Part part : adjacent) {
      part.readHashes(kept.keys());
      if (layout.hasFingerprints()) {
        FingerprintFilter.read(part, kept);
      }
      add(part, kept);
    }
    sortTo(adjacent.getFirst().hashes);
  }

  private void sortTo(long address) {
    int[] bounds = findEnds();
    scatter(bounds, address);
    segments.add(new Segment(parts.toArray(Part[]::new), address, bounds));
    parts.clear();
    size = 0;
  }

  private int[] findEnds() {
    int[] ends = new int[layout.partitions() + 1];
    for (int i = 0; i < size; i++) {
      ends[layout.partition(words[i])]++;
    }
    for (int partition = 1; partition < ends.length; partition++) {
      ends[partition] += ends[partition - 1];
    }
    return ends;
  }

  /** Fills each partition from its end, which leaves its start there. */
  private void scatter(int[] ends, long first) {
    long bytes = layout.entryBytes();
    for (int i = 0; i < size; i++) {
      long entry = first + bytes * --ends[layout.partition(words[i])];
      Memory.putLong(entry, words[i]);
      if (layout.hasFingerprints()) {
        Memory.putLong(entry + RadixEntries.LOW, low[i]);
        Memory.putLong(entry + RadixEntries.HIGH, high[i]);
      }
    }
  }

  List<Segment> finish() {
    flush();
    return segments;
  }
}
