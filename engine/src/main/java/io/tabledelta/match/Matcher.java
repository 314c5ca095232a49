package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Region;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Workers;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scans both sides and matches their rows: in memory if the index fits, or else in partitions. */
final class Matcher {
  private final Comparison comparison;
  private final Hashers hashers;
  private final Run run;
  private final HashJoin join;
  private final AtomicLong oldRows = new AtomicLong();
  private volatile boolean fits = true;

  Matcher(Comparison comparison, Hashers hashers, Run run) {
    this.comparison = comparison;
    this.hashers = hashers;
    this.run = run;
    this.join = new HashJoin(hashers.fingerprintsAreCheap(), run);
  }

  Matched match() {
    Input older = comparison.older();
    Input newer = comparison.newer();
    AtomicReference<Side> scanned = new AtomicReference<>();
    AtomicReference<List<Split>> fetched = new AtomicReference<>();
    // A server works on its own time, so the new side is fetched while the old is scanned.
    boolean together = older.reader().isRemote() || newer.reader().isRemote();
    run.progress().phase("Reading", total(older, together ? newer : null));
    Runnable[] steps = {
      () -> scanned.set(new Side(older, Scans.collect(splits(true), run, this::oldScanner))),
      () -> fetched.set(together ? Scans.replay(Scans.fetch(splits(false), run)) : splits(false))
    };
    new Workers(together ? steps.length : 1).run(steps);
    Side oldSide = Objects.requireNonNull(scanned.get());
    List<Split> newSplits = Objects.requireNonNull(fetched.get());
    long newRows = together ? -1 : newer.reader().estimatedRows();
    if (!fits) {
      return matchSpilling(oldSide, newSplits, newRows);
    }
    run.progress().phase("Matching", newRows);
    return join.match(oldSide, newer, newSplits, () -> hashers.forMatching(false));
  }

  /** Rows are fingerprinted at once, since there will be no room to filter them later. */
  private Matched matchSpilling(Side oldSide, List<Split> newSplits, long newRows) {
    join.freeHashes();
    boolean filters = !comparison.settings().exact;
    RadixJoin radix = RadixJoin.spilling(oldSide, filters, () -> hashers.of(true, filters), run);
    run.progress().phase("Matching", newRows);
    return radix.match(comparison.newer(), newSplits, () -> hashers.of(false, filters));
  }

  private static long total(Input first, @Nullable Input second) {
    long rows = first.reader().estimatedRows();
    long more = second == null ? 0 : second.reader().estimatedRows();
    return rows < 0 || more < 0 ? -1 : rows + more;
  }

  /** A side's splits, which report their progress. */
  private List<Split> splits(boolean isOld) {
    return (isOld ? comparison.older() : comparison.newer())
        .reader().splits(comparison.scannedColumns(isOld)).stream()
            .<Split>map(
                split ->
                    to -> split.scan(to.andThen(batch -> run.progress().advance(batch.size()))))
            .toList();
  }

  /** Once the index is sure not to fit, the batches are only kept. */
  private Function<Batch, Part> oldScanner() {
    Function<Batch, Part> scanner = join.oldScanner(hashers.forMatching(true));
    Region region = new Region(run.allocator());
    int laterBytes =
        KeyIndex.ROW_BYTES + (hashers.fingerprintsAreCheap() ? 0 : FingerprintFilter.BYTES);
    return batch -> {
      if (fits && !run.allocator().hasRoom(oldRows.addAndGet(batch.size()) * laterBytes)) {
        fits = false;
      }
      return fits ? scanner.apply(batch) : new Part(batch, true, region);
    };
  }
}
