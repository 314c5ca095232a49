package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Region;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Matches large tables whose rows are in different orders, where every use of one index would miss
 * the cache. Each part sorts its own hashes into partitions, and each partition is matched in a
 * table that fits the cache. So it needs the new side's hashes in memory too.
 */
final class RadixJoin {
  /** For fewer rows than so many full batches have, one index is as quick. */
  private static final int LEAST_BATCHES = 750;

  private static final int BATCHES_IN_A_PARTITION = 8;

  /** With more partitions, a part would have too few entries in each to be worth a cache miss. */
  private static final int MOST_BITS = 9;

  private record Sorted(Part part, char[] bounds) {}

  private final Side older;
  private final RadixEntries layout;
  private final Run run;

  /** The old side's parts must have their hashes, and room after them for any fingerprints. */
  RadixJoin(Side older, boolean hasFingerprints, Run run) {
    long partitions = older.rows / run.batchRows() / BATCHES_IN_A_PARTITION;
    int bits = Long.numberOfTrailingZeros(Long.highestOneBit(partitions));
    this.older = older;
    this.layout = new RadixEntries(Math.min(bits, MOST_BITS), hasFingerprints);
    this.run = run;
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

  /** Each thread's entries go to one of the {@code regions}. */
  Matched match(
      Input input,
      List<Split> splits,
      Supplier<Function<Batch, Hashes>> hashers,
      Supplier<Region> regions) {
    RadixPartitions oldEntries = sortOld();
    List<Sorted> sorted =
        Scans.collect(splits, run, () -> newScanner(hashers.get(), regions.get()));
    Side newer = new Side(input, sorted.stream().map(Sorted::part).toList());
    RadixPartitions newEntries =
        new RadixPartitions(newer, sorted.stream().map(Sorted::bounds).toList(), layout);
    CollisionGroups collisions = new CollisionGroups(run);
    run.workers()
        .forEachInRanges(
            layout.partitions(),
            () -> {
              RadixTable table = new RadixTable(older, layout.hasFingerprints(), collisions);
              return partition -> table.match(partition, oldEntries, newEntries);
            });
    newer.forEachPart(run, () -> position -> layout.readOutcomes(newer.parts[position]));
    return new Matched(older, newer, collisions.buckets(), layout.hasFingerprints());
  }

  /** Turns the old side's hashes and fingerprints into entries, where they lie. */
  private RadixPartitions sortOld() {
    char[][] bounds = new char[older.parts.length][];
    older.forEachPart(
        run,
        () -> {
          Hashes hashes =
              new Hashes(
                  new long[Batch.MAX_ROWS], new long[Batch.MAX_ROWS], new long[Batch.MAX_ROWS]);
          return position -> {
            Part part = older.parts[position];
            part.readHashes(hashes.keys());
            if (layout.hasFingerprints()) {
              FingerprintFilter.read(part, hashes);
            }
            bounds[position] = layout.write(part, hashes);
            part.links.fill(Link.PAIRED);
          };
        });
    return new RadixPartitions(older, Arrays.asList(bounds), layout);
  }

  private Function<Batch, Sorted> newScanner(Function<Batch, Hashes> hasher, Region entries) {
    Region lasting = new Region(run.allocator());
    return batch -> {
      Part part = new Part(batch, false, lasting);
      part.hashes = entries.allocate((long) layout.entryBytes() * part.size);
      return new Sorted(part, layout.write(part, hasher.apply(batch)));
    };
  }
}
