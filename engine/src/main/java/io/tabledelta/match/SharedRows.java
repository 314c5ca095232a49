package io.tabledelta.match;

import io.tabledelta.bind.Binding;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.index.KeySet;
import io.tabledelta.plan.Plan;
import io.tabledelta.scan.Replay;
import io.tabledelta.scan.SharedBatches;
import io.tabledelta.spi.Run;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Leaves out of a comparison the rows that are stored once for both sides, as in two versions of
 * one table. They are Unchanged if no other row has one of their keys. If one may, all is compared.
 */
public final class SharedRows {
  /** If a smaller share of the splits is shared, checking the keys costs more than it saves. */
  private static final double LEAST_SHARE = 0.25;

  private final Comparison whole;
  private final Run run;
  private final SharedBatches shared;

  /** Gives what {@link Comparison#run} does. */
  public static ChangeSet compare(Comparison comparison, Run run) {
    Plan plan = comparison.plan();
    int[] oldSplits =
        comparison
            .newer()
            .reader()
            .findSplitsIn(
                comparison.older().reader(),
                Plan.newColumns(plan.keysAndCompared()),
                Plan.oldColumns(plan.keysAndCompared()));
    long found = IntStream.of(oldSplits).filter(split -> split != SharedBatches.NONE).count();
    return found > LEAST_SHARE * oldSplits.length
        ? new SharedRows(comparison, oldSplits, run).compare()
        : comparison.run(run);
  }

  private SharedRows(Comparison whole, int[] oldSplits, Run run) {
    this.whole = whole;
    this.run = run;
    this.shared =
        new SharedBatches(
            whole.older().reader().splits(whole.scannedColumns(true)),
            whole.newer().reader().splits(whole.scannedColumns(false)),
            oldSplits);
  }

  private ChangeSet compare() {
    if (!whole.plan().keyless() && !haveKeysOfTheirOwn()) {
      return whole.run(run);
    }
    Binding rest =
        new Binding(
            whole.plan(),
            Replay.of(whole.older(), shared.older.select(false)),
            Replay.of(whole.newer(), shared.newer.select(false)));
    return new Comparison(
            rest, whole.settings(), whole.oldColumns(), whole.newColumns(), whole.readsUnchanged())
        .run(run)
        .withUnchanged(whole.binding(), shared);
  }

  private boolean haveKeysOfTheirOwn() {
    long rows = shared.older.select(true).stream().mapToLong(Batch::size).sum();
    Hashers hashers = new Hashers(whole, run.allocator());
    return isProvedBy(new KeySet.Bitmap(rows, run), hashers, rows)
        || (run.allocator().hasRoom(rows * KeyIndex.ROW_BYTES)
            && isProvedBy(new KeySet.Hashed(rows, run), hashers, rows));
  }

  private boolean isProvedBy(KeySet keys, Hashers hashers, long rows) {
    try (keys) {
      run.progress().phase("Reading", rows);
      KeyTest adds =
          (batch, hashes) -> {
            batch.release();
            run.progress().advance(batch.size());
            return keys.addAll(hashes, batch.size());
          };
      KeyTest lacks = (batch, hashes) -> !keys.containsAny(hashes, batch.size());
      return allPass(shared.older.select(true), hashers, true, adds)
          && allPass(shared.older.select(false), hashers, true, lacks)
          && allPass(shared.newer.select(false), hashers, false, lacks);
    }
  }

  private interface KeyTest {
    boolean passes(Batch batch, long[] hashes);
  }

  private boolean allPass(List<Batch> batches, Hashers hashers, boolean isOld, KeyTest test) {
    AtomicBoolean failed = new AtomicBoolean();
    run.workers()
        .forEachInRanges(
            batches.size(),
            () -> {
              Function<Batch, Hashes> hasher = hashers.of(isOld, false);
              return position -> {
                Batch batch = batches.get(position);
                if (!failed.get() && !test.passes(batch, hasher.apply(batch).keys())) {
                  failed.set(true);
                }
              };
            });
    return !failed.get();
  }
}
