package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.match.RadixEntries.Segment;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Region;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Matches tables for which one index would miss the cache, or not fit in memory. Each thread sorts
 * its rows' hashes by partition, a segment at a time, and each partition is then matched in a small
 * table. Segments past the budget are mapped from a file, and each is read from start to end. The
 * rows stay where they are, and so keep their order.
 */
final class RadixJoin {
  /** For fewer rows than so many full batches have, one index is as quick. */
  private static final int LEAST_BATCHES = 750;

  private static final int BATCHES_IN_A_PARTITION = 2;

  /**
   * With more partitions, a segment would have too few entries in each to be worth a cache miss.
   */
  private static final int MOST_BITS = 12;

  /**
   * In memory a segment is sorted in the cache. On disk it is 6 MB, many times what is read ahead.
   */
  private static final int PART_BITS = 4;

  private static final int PART_BITS_SPILLED = 6;

  private final Side older;
  private final RadixEntries layout;
  private final boolean spills;
  private final Run run;
  private final Queue<RadixSorter> sorters = new ConcurrentLinkedQueue<>();
  private final Queue<Block> blocks = new ConcurrentLinkedQueue<>();

  private RadixJoin(Side older, boolean hasFingerprints, boolean spills, Run run) {
    long partitions = older.rows / run.batchRows() / BATCHES_IN_A_PARTITION;
    long partsInBudget =
        run.allocator().budget()
            / 4
            / run.workers().threads()
            / Batch.MAX_ROWS
            / RadixEntries.bytes(true);
    this.older = older;
    this.layout =
        new RadixEntries(
            bits(partitions, MOST_BITS),
            bits(partsInBudget, spills ? PART_BITS_SPILLED : PART_BITS),
            hasFingerprints);
    this.spills = spills;
    this.run = run;
  }

  private static int bits(long count, int most) {
    return Math.clamp(Long.SIZE - 1 - Long.numberOfLeadingZeros(count), 1, most);
  }

  /**
   * Whether one index would be large and not dense, and there is room for the new side's entries:
   * twice over, since its rows are only estimated.
   */
  static boolean suits(Side older, Input newer, boolean hasFingerprints, Run run) {
    long newRows = Math.max(older.rows, newer.reader().estimatedRows());
    return older.rows >= (long) LEAST_BATCHES * run.batchRows()
        && !KeyIndex.isDense(older.rows, older.least(), older.greatest())
        && run.allocator().hasRoom(2 * newRows * RadixEntries.bytes(hasFingerprints));
  }

  /** Turns the hashes and fingerprints that the old parts keep into entries, where they lie. */
  static RadixJoin inMemory(Side older, boolean hasFingerprints, Run run) {
    RadixJoin join = new RadixJoin(older, hasFingerprints, false, run);
    List<List<Part>> groups = join.adjacentParts();
    run.workers()
        .forEachInRanges(
            groups.size(),
            () -> {
              RadixSorter sorter = join.newSorter();
              return i -> sorter.sortInPlace(groups.get(i));
            });
    return join;
  }

  /** The old parts in groups that fit a segment, and whose hashes lie end to end. */
  private List<List<Part>> adjacentParts() {
    Part[] parts = older.parts.clone();
    Arrays.sort(parts, Comparator.comparingLong(part -> part.hashes));
    List<List<Part>> groups = new ArrayList<>();
    long end = 0;
    for (Part part : parts) {
      if (groups.isEmpty() || part.hashes != end || groups.getLast().size() == layout.parts()) {
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(part);
      end = part.hashes + (long) layout.entryBytes() * part.size;
    }
    return groups;
  }

  /** For old parts that had no room to keep their hashes. */
  static RadixJoin spilling(
      Side older, boolean hasFingerprints, Supplier<Function<Batch, Hashes>> hashers, Run run) {
    RadixJoin join = new RadixJoin(older, hasFingerprints, true, run);
    run.progress().phase("Spilling", older.rows);
    older.forEachPart(
        run,
        () -> {
          RadixSorter sorter = join.newSorter();
          Function<Batch, Hashes> hasher = hashers.get();
          return position -> {
            join.add(older.parts[position], hasher, sorter);
            run.progress().advance(older.parts[position].size);
          };
        });
    return join;
  }

  /** Scans the new side, and matches it. Only once. */
  Matched match(Input input, List<Split> splits, Supplier<Function<Batch, Hashes>> hashers) {
    RadixPartitions oldEntries = finishSorting(older);
    Side newer = new Side(input, Scans.collect(splits, run, () -> newScanner(hashers.get())));
    RadixPartitions newEntries = finishSorting(newer);
    CollisionGroups collisions = new CollisionGroups(run);
    older.forEachPart(run, () -> position -> older.parts[position].links.fill(Link.PAIRED));
    run.workers()
        .forEachInRanges(
            layout.partitions(),
            () -> {
              RadixTable table = new RadixTable(older, layout, collisions.new Collector());
              return partition -> table.match(partition, oldEntries, newEntries);
            });
    Segment[] matched = newEntries.segments;
    run.workers().forEachInRanges(matched.length, () -> i -> layout.readOutcomes(matched[i]));
    blocks.forEach(Block::close);
    return new Matched(older, newer, collisions.buckets(), layout.hasFingerprints());
  }

  private Function<Batch, Part> newScanner(Function<Batch, Hashes> hasher) {
    RadixSorter sorter = newSorter();
    Region region = new Region(run.allocator());
    return batch -> {
      Part part = new Part(batch, false, region);
      add(part, hasher, sorter);
      return part;
    };
  }

  private void add(Part part, Function<Batch, Hashes> hasher, RadixSorter sorter) {
    sorter.add(part, hasher.apply(part.batch));
    if (spills) {
      part.batch.release();
    }
  }

  private RadixSorter newSorter() {
    RadixSorter sorter = new RadixSorter(layout, this::allocate);
    sorters.add(sorter);
    return sorter;
  }

  private long allocate(long bytes) {
    Allocator allocator = run.allocator();
    Block block = spills ? allocator.allocateUncleared(bytes) : allocator.allocateHot(bytes);
    blocks.add(block);
    return block.address();
  }

  private RadixPartitions finishSorting(Side side) {
    List<Segment> segments = new ArrayList<>();
    sorters.forEach(sorter -> segments.addAll(sorter.finish()));
    sorters.clear();
    return new RadixPartitions(side, segments, layout);
  }
}
