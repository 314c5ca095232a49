package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.HashKey;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Settings;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scans the old side into an index, then scans the new side against it. */
final class Matcher {
  /** What matching by hash alone came to. */
  record Matched(Side older, Side newer, Crowds crowds) {}

  private final Input older;
  private final Input newer;
  private final Plan plan;
  private final Settings settings;
  private final Run run;
  private final HashKey hashKey;

  Matcher(Input older, Input newer, Plan plan, Settings settings, Run run) {
    this.older = older;
    this.newer = newer;
    this.plan = plan;
    this.settings = settings;
    this.run = run;
    this.hashKey = HashKey.random(plan.pairs().size(), run.allocator());
  }

  Matched match(int[] oldColumns, int[] newColumns) {
    AtomicReference<Side> scanned = new AtomicReference<>();
    AtomicReference<List<Split>> newSplits = new AtomicReference<>();
    // A server works on its own time, so the new side is fetched while the old is scanned.
    boolean together = older.reader().isRemote() || newer.reader().isRemote();
    run.progress().phase("Reading", total(older, together ? newer : null));
    Runnable[] steps = {
      () -> scanned.set(scan(older, older.reader().splits(oldColumns), this::oldScanner)),
      () -> {
        List<Split> splits = newer.reader().splits(newColumns);
        newSplits.set(together ? fetch(splits) : splits);
      }
    };
    new Workers(together ? steps.length : 1).forEach(steps.length, () -> step -> steps[step].run());
    Side oldSide = Objects.requireNonNull(scanned.get());
    Crowds crowds = new Crowds(run);
    try (KeyIndex index = crowds.indexOld(oldSide)) {
      run.progress().phase("Matching", newer.reader().estimatedRows());
      Side newSide =
          scan(newer, Objects.requireNonNull(newSplits.get()), () -> newScanner(oldSide, index));
      crowds.find(oldSide, newSide, index);
      return new Matched(oldSide, newSide, crowds);
    }
  }

  private static long total(Input first, @Nullable Input second) {
    long rows = first.reader().estimatedRows();
    long more = second == null ? 0 : second.reader().estimatedRows();
    return rows < 0 || more < 0 ? -1 : rows + more;
  }

  /** Scans splits now, and returns splits that hand over the same batches. */
  private List<Split> fetch(List<Split> splits) {
    return collect(splits, () -> batch -> batch).stream()
        .<Split>map(batch -> to -> to.accept(batch))
        .toList();
  }

  private Side scan(Input input, List<Split> splits, Supplier<Function<Batch, Part>> scanner) {
    return new Side(input, collect(splits, scanner));
  }

  /** Scans in parallel, and returns what was made of each batch, in input order. */
  private <T> List<T> collect(List<Split> splits, Supplier<Function<Batch, T>> worker) {
    List<List<T>> results = Stream.<List<T>>generate(ArrayList::new).limit(splits.size()).toList();
    run.workers()
        .forEach(
            splits.size(),
            () -> {
              Function<Batch, T> take = worker.get();
              return split ->
                  splits
                      .get(split)
                      .scan(
                          batch -> {
                            Workers.checkCancelled();
                            results.get(split).add(take.apply(batch));
                            run.progress().advance(batch.size());
                          });
            });
    return results.stream().flatMap(List::stream).toList();
  }

  private Function<Batch, Part> oldScanner() {
    RowHasher hasher = hasher(true);
    Region entries = Region.hot(run.allocator());
    Region region = new Region(run.allocator());
    return batch -> {
      hasher.hash(batch);
      Part part = new Part(batch, region.allocate(2L * batch.size()));
      part.hashes = entries.allocate((long) Part.ENTRY_BYTES * part.size);
      storeEntries(
          part, hasher.keyHashes(), hasher.fingerprints().low(), hasher.fingerprints().high());
      return part;
    };
  }

  private static void storeEntries(Part part, long[] keyHashes, long[] low, long[] high) {
    long entry = part.hashes;
    for (int row = 0; row < part.size; row++, entry += Part.ENTRY_BYTES) {
      part.keepHash(entry, keyHashes[row]);
      Memory.putLong(entry + 8, low[row]);
      Memory.putLong(entry + 16, high[row]);
    }
  }

  private Function<Batch, Part> newScanner(Side oldSide, KeyIndex index) {
    RowHasher hasher = hasher(false);
    Prober prober = new Prober(oldSide, index, !settings.exact);
    Region region = new Region(run.allocator());
    return batch -> {
      hasher.hash(batch);
      Part part = new Part(batch, region.allocate(2L * batch.size()));
      prober.match(part, hasher, region);
      return part;
    };
  }

  private RowHasher hasher(boolean isOld) {
    return new RowHasher(older, newer, isOld, plan, settings, hashKey, run.allocator());
  }
}
