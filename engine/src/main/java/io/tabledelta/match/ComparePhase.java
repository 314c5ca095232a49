package io.tabledelta.match;

import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.ColumnTallies;
import io.tabledelta.change.ColumnTally;
import io.tabledelta.change.MatchedRows;
import io.tabledelta.change.RowMarks;
import io.tabledelta.change.Verdicts;
import io.tabledelta.spi.Run;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes matched rows to their streams: filters out the identical pairs, and compares the rest. */
final class ComparePhase {
  private static final int PARTS_IN_CACHE = 32;
  private static final int SAMPLED_PARTS = 4;

  /** How many rows are copied in sequence in the time that one is read at random. */
  private static final int COPIES_FOR_A_READ = 8;

  /** How many rows are passed over in sequence in the time that one cell is read at random. */
  private static final int SKIPS_FOR_A_CELL = 12;

  private final Comparison comparison;
  private final Matched matched;
  private final Side older;
  private final Side newer;
  private final RowMarks streams;
  private final MatchedRows found;
  private final Run run;

  /** For each compared pair, whether even equal text must be compared by value. */
  private final boolean[] readDifferently;

  ComparePhase(Comparison comparison, Matched matched, Run run) {
    this.comparison = comparison;
    this.matched = matched;
    this.older = matched.older();
    this.newer = matched.newer();
    this.streams = new RowMarks(older, newer, run.allocator());
    this.readDifferently = new boolean[comparison.plan().compared().size()];
    this.found =
        new MatchedRows(
            comparison.binding(),
            older,
            newer,
            newer::partner,
            new Verdicts(newer.parts.length, readDifferently.length));
    this.run = run;
  }

  ChangeSet compare(Hashers hashers) {
    List<ColumnTally> columns = filterAndCompare(hashers);
    boolean repeats = false;
    for (int pair = 0; pair < readDifferently.length; pair++) {
      readDifferently[pair] = columns.get(pair).unshared().showTwoReadings();
      repeats |= readDifferently[pair];
    }
    if (repeats) {
      columns = compareRows(() -> UnchangedFilter.NONE, Link.PAIRED | Link.IDENTICAL, false);
    }
    return new ChangeSet(found, streams.finish(run), columns, Map.of(), run);
  }

  private List<ColumnTally> filterAndCompare(Hashers hashers) {
    boolean inOrder = Runs.areLong(newer);
    // A filter reads a row as its batch has it, and not as it was filled.
    Supplier<UnchangedFilter> filters =
        newer.hasFilledRows()
            ? () -> UnchangedFilter.NONE
            : UnchangedFilters.choose(comparison, matched, inOrder, hashers, run);
    if (inOrder) {
      return compareRows(filters, Link.PAIRED, true);
    }
    int[] columns = comparison.scannedColumns(true);
    long rowBytes = RowCopies.rowBytes(older, columns, run);
    if (run.allocator().isWithinBudget(older.rows * rowBytes)) {
      double reads = run.allocator().hasRoom(2 * older.rows * rowBytes) ? randomReads(filters) : 0;
      if (reads * COPIES_FOR_A_READ > 1) {
        older.copies = RowCopies.ofAll(older, columns, run);
      } else if (reads * columns.length * SKIPS_FOR_A_CELL > 1) {
        copyDoubtful(filters, columns);
        return compareRows(() -> UnchangedFilter.NONE, Link.PAIRED, false);
      }
      return compareRows(filters, Link.PAIRED, false);
    }
    // An exact filter would read the old rows at random, which spilling them is there to avoid.
    if (!comparison.settings().exact) {
      newer.forEachPart(run, () -> filters.get()::apply);
    }
    older.copies = SpilledOldRows.ofDoubtful(older, newer, columns, rowBytes, run);
    return compareRows(() -> UnchangedFilter.NONE, Link.PAIRED, false);
  }

  /** About what share of the old rows would be read at random from columns that miss the cache. */
  private double randomReads(Supplier<UnchangedFilter> filters) {
    if (older.parts.length < PARTS_IN_CACHE || older.input.reader().rawLayout() != null) {
      return 0;
    }
    int step = newer.parts.length / SAMPLED_PARTS;
    int[] sample =
        IntStream.range(0, SAMPLED_PARTS).map(i -> i * step + step / 2).distinct().toArray();
    if (!comparison.settings().exact) {
      run.workers().forEach(sample.length, () -> i -> filters.get().apply(sample[i]));
    }
    long sampled = 0;
    long doubtful = 0;
    for (int position : sample) {
      sampled += newer.parts[position].size;
      doubtful += newer.parts[position].links.count(Link.PAIRED);
    }
    return (double) doubtful * newer.rows / Math.max(sampled * older.rows, 1);
  }

  /**
   * Filters the new rows, and then copies the old ones that may differ, in their own order. Their
   * partners are copied too if that lets the new batches be released.
   */
  private void copyDoubtful(Supplier<UnchangedFilter> filters, int[] oldColumns) {
    boolean releases = !comparison.readsRowsAgain();
    RowCopies oldCopies = RowCopies.empty(older, oldColumns, run);
    RowCopies newCopies =
        releases ? RowCopies.empty(newer, comparison.scannedColumns(false), run) : null;
    run.progress().phase("Filtering", newer.rows);
    newer.forEachPart(
        run,
        () -> {
          UnchangedFilter filter = filters.get();
          IntConsumer copier =
              newCopies == null
                  ? position -> run.progress().advance(newer.parts[position].size)
                  : newCopies.new Copier(id -> newer.link(id) != Link.IDENTICAL, true);
          return position -> {
            filter.apply(position);
            Part part = newer.parts[position];
            for (int row = -1; (row = part.links.next(row + 1, Link.PAIRED)) < part.size; ) {
              oldCopies.setPlace(part.partner(row), RowCopies.WANTED);
            }
            copier.accept(position);
          };
        });
    oldCopies.copy(oldCopies::hasPlace, releases);
    older.copies = oldCopies;
    newer.copies = newCopies;
  }

  /** Compares the pairs that have one of these {@code links} once they are filtered. */
  private List<ColumnTally> compareRows(
      Supplier<UnchangedFilter> filters, int links, boolean inOrder) {
    run.progress().phase("Comparing", newer.rows + older.rows);
    AtomicIntegerArray claims =
        new AtomicIntegerArray(
            Arrays.stream(older.parts).mapToInt(part -> part.links.count(Link.PAIRED)).toArray());
    boolean anyMatched = IntStream.range(0, claims.length()).anyMatch(part -> claims.get(part) > 0);
    ColumnTallies tallies = new ColumnTallies(comparison.binding());
    Supplier<RowComparer> comparers =
        () ->
            new RowComparer(
                new Pairs(comparison.binding(), older, newer, readDifferently, run.allocator()),
                links,
                anyMatched,
                streams,
                found.verdicts().new Writer(run.allocator()),
                tallies.forThread());
    newer.forEachPart(
        run, () -> newPartWorker(filters.get(), comparers.get(), inOrder ? claims : null));
    older.forEachPart(
        run,
        () -> {
          RowComparer comparer = comparers.get();
          return position -> {
            comparer.finishOld(position);
            run.progress().advance(older.parts[position].size);
          };
        });
    return tallies.total();
  }

  /**
   * Filters and compares each new part while it is warm. Unless rows will be read again, it then
   * releases that batch and, given their open {@code claims}, the old ones that nothing more needs.
   */
  private IntConsumer newPartWorker(
      UnchangedFilter filter, RowComparer comparer, @Nullable AtomicIntegerArray claims) {
    boolean releases = !comparison.readsRowsAgain();
    Runs runs = new Runs();
    return position -> {
      Part part = newer.parts[position];
      filter.apply(position);
      comparer.compareNew(position);
      if (releases) {
        part.batch.release();
      }
      if (releases && claims != null) {
        releaseOld(runs.of(part), claims);
      }
      run.progress().advance(part.size);
    };
  }

  private void releaseOld(Runs compared, AtomicIntegerArray claims) {
    for (int i = 0; i < compared.count; i++) {
      int position = Side.batchOf(compared.firstPartners[i]);
      if (claims.addAndGet(position, -compared.lengths[i]) == 0) {
        older.parts[position].batch.release();
      }
    }
  }
}
