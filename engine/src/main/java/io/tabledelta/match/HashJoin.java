package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Region;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Matches rows by their keys' hashes, in memory: two whole tables, or one partition of them. It
 * uses one index, or else a {@link RadixJoin}. Closing it frees the parts that it made.
 */
final class HashJoin implements AutoCloseable {
  /** The most memory that an old row takes: its hash, its slots and its fingerprint. */
  static final int ROW_BYTES = Long.BYTES + KeyIndex.ROW_BYTES + FingerprintFilter.BYTES;

  private final boolean filters;
  private final Run run;
  private final Queue<Region> regions = new ConcurrentLinkedQueue<>();

  /** Those of the regions that are needed only while rows are matched. */
  private final Queue<Region> hashRegions = new ConcurrentLinkedQueue<>();

  /** If it {@code filters}, the hashes that it is given include fingerprints. */
  HashJoin(boolean filters, Run run) {
    this.filters = filters;
    this.run = run;
  }

  /** Takes in old batches, for one thread. */
  Function<Batch, Part> oldScanner(Function<Batch, Hashes> hasher) {
    Region hot = regionForHashes();
    Region cold = own(new Region(run.allocator()));
    return batch -> {
      Hashes hashes = hasher.apply(batch);
      Part part = new Part(batch, true, cold);
      // In one piece, so that a radix join can write its entries over both.
      part.hashes = hot.allocate((long) RadixEntries.bytes(filters) * part.size);
      keepHashes(part, hashes.keys());
      if (filters) {
        FingerprintFilter.keep(part, hashes, part.hashes + 8L * part.size);
      }
      return part;
    };
  }

  private static void keepHashes(Part part, long[] hashes) {
    for (int row = 0; row < part.size; row++) {
      part.keepHash(row, hashes[row]);
    }
  }

  /** Matches two whole tables, in the way that suits their order, and frees their hashes. */
  Matched matchTables(
      Side older, Input newer, List<Split> splits, Supplier<Function<Batch, Hashes>> hashers) {
    Matched matched =
        splits.isEmpty() || !RadixJoin.suits(older, newer, filters, run)
            ? match(older, newer, splits, hashers)
            : matchByOrder(older, newer, splits, hashers);
    hashRegions.forEach(Region::close);
    return matched;
  }

  /** The first new batch tells whether the rows are shuffled. */
  private Matched matchByOrder(
      Side older, Input newer, List<Split> splits, Supplier<Function<Batch, Hashes>> hashers) {
    List<Batch> first = Scans.fetch(splits.subList(0, 1), run);
    List<Split> all = Stream.concat(Scans.replay(first).stream(), splits.stream().skip(1)).toList();
    return first.isEmpty()
            || RowOrder.seemsShared(
                older, hashers.get().apply(first.getFirst()).keys(), first.getFirst().size())
        ? match(older, newer, all, hashers)
        : new RadixJoin(older, filters, run).match(newer, all, hashers, this::regionForHashes);
  }

  /** Indexes the old side, and scans the new side against it. */
  Matched match(
      Side older, Input newer, List<Split> splits, Supplier<Function<Batch, Hashes>> hashers) {
    CollisionGroups collisions = new CollisionGroups(run);
    try (KeyIndex index = collisions.indexOld(older)) {
      Side newSide =
          new Side(
              newer, Scans.collect(splits, run, () -> newScanner(older, index, hashers.get())));
      collisions.find(older, newSide, index);
      return new Matched(older, newSide, collisions.buckets(), filters);
    }
  }

  private Function<Batch, Part> newScanner(
      Side older, KeyIndex index, Function<Batch, Hashes> hasher) {
    Prober prober = new Prober(older, index);
    FingerprintFilter filter = new FingerprintFilter(older);
    Region region = own(new Region(run.allocator()));
    return batch -> {
      Hashes hashes = hasher.apply(batch);
      Part part = new Part(batch, false, region);
      prober.match(part, hashes.keys(), region);
      if (filters) {
        filter.apply(part, () -> hashes);
      }
      return part;
    };
  }

  private Region regionForHashes() {
    Region region = own(Region.hot(run.allocator()));
    hashRegions.add(region);
    return region;
  }

  private Region own(Region region) {
    regions.add(region);
    return region;
  }

  @Override
  public void close() {
    regions.forEach(Region::close);
  }
}
