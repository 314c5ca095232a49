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
 * Matches rows by their keys' hashes, in memory: through one index, or else a {@link RadixJoin}.
 */
final class HashJoin {
  private final boolean filters;
  private final Run run;

  /** What holds the old rows' hashes, which are needed only while rows are matched. */
  private final Queue<Region> hashRegions = new ConcurrentLinkedQueue<>();

  /** If it {@code filters}, the hashes that it is given include fingerprints. */
  HashJoin(boolean filters, Run run) {
    this.filters = filters;
    this.run = run;
  }

  /** Takes in old batches, for one thread. */
  Function<Batch, Part> oldScanner(Function<Batch, Hashes> hasher) {
    Region hot = Region.hot(run.allocator());
    Region cold = new Region(run.allocator());
    hashRegions.add(hot);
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

  /** Matches the tables, in the way that suits their order, and frees their hashes. */
  Matched match(
      Side older, Input newer, List<Split> splits, Supplier<Function<Batch, Hashes>> hashers) {
    Matched matched =
        splits.isEmpty() || !RadixJoin.suits(older, newer, filters, run)
            ? matchByIndex(older, newer, splits, hashers)
            : matchByOrder(older, newer, splits, hashers);
    freeHashes();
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
        ? matchByIndex(older, newer, all, hashers)
        : RadixJoin.inMemory(older, filters, run).match(newer, all, hashers);
  }

  /** Indexes the old side, and scans the new side against it. */
  private Matched matchByIndex(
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
    Region region = new Region(run.allocator());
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

  void freeHashes() {
    hashRegions.forEach(Region::close);
  }
}
