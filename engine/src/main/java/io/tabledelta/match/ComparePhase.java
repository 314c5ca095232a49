package io.tabledelta.match;

import io.tabledelta.bind.Rules;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.ColumnTallies;
import io.tabledelta.change.ColumnTally;
import io.tabledelta.change.MatchedRows;
import io.tabledelta.change.RowMarks;
import io.tabledelta.change.Verdicts;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.spi.Run;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Takes matched rows to their streams: filters out the identical pairs, and compares the rest. */
final class ComparePhase {
  private static final int PARTS_IN_CACHE = 32;
  private static final int CELLS_IN_CACHE = 4 << 20;
  private static final int SAMPLES = 4;
  private static final int PAIRS_IN_A_SAMPLE = 128;

  /** If a larger share of the old rows may differ, copying them all costs less than filtering. */
  private static final double MOST_TO_FILTER = 0.25;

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
    if (Runs.areLong(newer)) {
      chooseStoredForms();
      return compareRows(chooseFilters(hashers, true), Link.PAIRED, true);
    }
    int[] columns = comparison.scannedColumns(true);
    long rowBytes = RowCopies.rowBytes(older, columns, run);
    double reads =
        run.allocator().hasRoom(2 * older.rows * rowBytes) ? randomReads(columns.length) : 0;
    if (reads > MOST_TO_FILTER) {
      chooseStoredForms();
      older.copies = RowCopies.ofAll(older, columns, run);
    } else if (reads * columns.length * SKIPS_FOR_A_CELL > 1) {
      chooseStoredForms();
      copyDoubtful(chooseFilters(hashers, false), columns);
    } else if (run.allocator().isWithinBudget(older.rows * rowBytes)) {
      return compareRows(chooseFilters(hashers, false), Link.PAIRED, false);
    } else {
      // An exact filter would read the old rows at random, which spilling them is there to avoid.
      if (!comparison.settings().exact) {
        Supplier<UnchangedFilter> filters = chooseFilters(hashers, false);
        newer.forEachPart(run, () -> filters.get()::apply);
      }
      older.copies = SpilledOldRows.ofDoubtful(older, newer, columns, rowBytes, run);
    }
    return compareRows(() -> UnchangedFilter.NONE, Link.PAIRED, false);
  }

  private Supplier<UnchangedFilter> chooseFilters(Hashers hashers, boolean inOrder) {
    return UnchangedFilters.choose(comparison, matched, inOrder, hashers, run);
  }

  /** Only where the batches are read in order, which is all that those forms do well. */
  private void chooseStoredForms() {
    StoredForm.choose(older, newer, comparison.plan().keysAndCompared(), run);
  }

  /** About what share of the old rows would be read at random from columns that miss the cache. */
  private double randomReads(int columns) {
    boolean isCached = older.parts.length < PARTS_IN_CACHE && older.rows * columns < CELLS_IN_CACHE;
    if (isCached || older.input.reader().rawLayout() != null) {
      return 0;
    }
    double differing = comparison.settings().exact || newer.hasFilledRows() ? 1 : sampleDiffering();
    return differing * newer.rows / Math.max(older.rows, 1);
  }

  /** About what share of the pairs differ. */
  private double sampleDiffering() {
    // Between n shuffled parts of each side, the pairs grow with the square of n.
    double pairsOfTwoParts = (double) newer.rows / newer.parts.length / older.parts.length;
    int parts = (int) Math.ceil(Math.sqrt(PAIRS_IN_A_SAMPLE / pairsOfTwoParts));
    double[] shares = new double[SAMPLES];
    run.workers()
        .forEach(
            SAMPLES,
            () -> {
              CellFilter filter = new CellFilter(older, newer, comparison.plan(), run.allocator());
              return i ->
                  shares[i] =
                      filter.sample(newer.parts.length * (2 * i + 1) / (2 * SAMPLES), parts);
            });
    return Arrays.stream(shares).sum() / SAMPLES;
  }

  /**
   * Filters the new rows, and then copies the old ones that may differ, in their own order. Their
   * partners are copied too if that lets the new batches be released.
   */
  private void copyDoubtful(Supplier<UnchangedFilter> filters, int[] oldColumns) {
    boolean releases = !comparison.readsUnchanged();
    RowCopies oldCopies = RowCopies.empty(older, oldColumns, run);
    RowCopies newCopies =
        releases ? RowCopies.empty(newer, comparison.scannedColumns(false), run) : null;
    run.progress().phase("Filtering", newer.rows);
    newer.forEachPart(
        run,
        () -> {
          UnchangedFilter filter = filters.get();
          IntConsumer copier =
              newCopies == null ? _ -> {} : newCopies.new Copier(Link.ofChanges(false), true);
          return position -> {
            filter.apply(position);
            older.markDoubtful(newer.parts[position]);
            copier.accept(position);
            run.progress().advance(newer.parts[position].size);
          };
        });
    oldCopies.copy(comparison.readsRowsAgain() ? Link.ofChanges(true) : Link.DOUBTFUL, releases);
    older.copies = oldCopies;
    newer.copies = newCopies;
  }

  /** Compares the pairs that have one of these {@code links} once they are filtered. */
  private List<ColumnTally> compareRows(
      Supplier<UnchangedFilter> filters, int links, boolean inOrder) {
    run.progress().phase("Comparing", newer.rows + older.rows);
    boolean anyMatched =
        Arrays.stream(older.parts).anyMatch(part -> part.links.count(Link.PAIRED) > 0);
    ColumnTallies tallies = new ColumnTallies(comparison.binding());
    Supplier<RowComparer> comparers = () -> newComparer(links, anyMatched, tallies.forThread());
    Releaser releaser = new Releaser(comparison, older, newer, inOrder, run);
    newer.forEachPart(
        run,
        () -> {
          UnchangedFilter filter = filters.get();
          RowComparer comparer = comparers.get();
          IntConsumer release = releaser.forThread();
          return position -> {
            filter.apply(position);
            comparer.compareNew(position);
            release.accept(position);
            run.progress().advance(newer.parts[position].size);
          };
        });
    releaser.finish();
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

  private RowComparer newComparer(int links, boolean anyMatched, List<ColumnTally> tallies) {
    List<ColumnPair> compared = comparison.plan().compared();
    Rules rules = comparison.binding().newRules(compared, run.allocator());
    ComparedColumn[] columns = new ComparedColumn[compared.size()];
    Arrays.setAll(
        columns,
        c ->
            new ComparedColumn(
                c, compared.get(c), rules.get(c), tallies.get(c), readDifferently[c]));
    boolean needsEqualCells = (links & Link.IDENTICAL) != 0;
    return new RowComparer(
        new Pairs(comparison.binding(), older, newer, needsEqualCells, run.allocator()),
        columns,
        links,
        anyMatched,
        streams,
        found.verdicts().new Writer(run.allocator()),
        run.allocator());
  }
}
