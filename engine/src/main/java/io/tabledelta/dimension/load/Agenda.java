package io.tabledelta.dimension.load;

import io.tabledelta.column.Batch;
import io.tabledelta.dimension.Dimension;
import io.tabledelta.dimension.history.Fold;
import io.tabledelta.dimension.history.KeyEncoder;
import io.tabledelta.match.Stretch;
import io.tabledelta.plan.Role;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Texts;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Counts what a load will do, before any of it is done. */
final class Agenda {
  private static final Set<ChangeKind> DIFFERENT =
      EnumSet.range(ChangeKind.NEW, ChangeKind.DELETED);
  private static final Step[] STEPS = Step.values();

  /** Few enough that old rows which lie far apart stay in the cache, and their pages in the TLB. */
  private static final int PAIRS_AT_ONCE = 256;

  private final Review review;
  private final Fold fold;
  private final List<Stretch> stretches;

  /** For each stretch, how many of its rows each step takes. */
  private final int[][] taken;

  private final AtomicLongArray fates = new AtomicLongArray(Fate.values().length);

  /** The compared pairs that have changed in some row that is written in place. */
  private final Set<Integer> overwritten = ConcurrentHashMap.newKeySet();

  private final LongAdder allVersionsRows = new LongAdder();
  private final LongAdder otherVersionsRows = new LongAdder();

  Agenda(Review review, Fold fold, Run run) {
    this.review = review;
    this.fold = fold;
    // Most steps take rows of one kind, and so need not read the others.
    this.stretches =
        DIFFERENT.stream()
            .flatMap(
                kind ->
                    review
                        .comparison
                        .stretches(Set.of(kind), kind.isChanged() ? PAIRS_AT_ONCE : Batch.MAX_ROWS)
                        .stream())
            .toList();
    this.taken = new int[stretches.size()][STEPS.length];
    run.workers()
        .forEach(
            stretches.size(),
            () -> {
              Judge judge = new Judge(review.terms, review.comparison.newPairs());
              KeyEncoder keys = review.terms.keys().encoder();
              return stretch -> survey(stretch, judge, keys);
            });
  }

  private void survey(int stretch, Judge judge, KeyEncoder keys) {
    Dimension dimension = review.terms.dimension();
    review.comparison.load(stretches.get(stretch), judge.pairs);
    judge.load();
    Fate[] byRow = new Fate[judge.pairs.size()];
    Arrays.setAll(byRow, judge::fate);
    for (Fate fate : Fate.values()) {
      int count = count(byRow, fate);
      fates.addAndGet(fate.ordinal(), count);
      for (Step step : STEPS) {
        boolean applies = step == Step.END ? dimension.canEndRows() : step != Step.ALL_VERSIONS;
        taken[stretch][step.ordinal()] += applies && step.mayTake(fate) ? count : 0;
      }
    }
    for (int pair = 0; pair < review.terms.plan().compared().size(); pair++) {
      if (!overwritten.contains(pair) && isOverwritten(pair, byRow, judge)) {
        overwritten.add(pair);
      }
    }
    if (dimension.keepsHistory() && judge.compares(Role.TYPE1_ALL)) {
      taken[stretch][Step.ALL_VERSIONS.ordinal()] = countVersions(byRow, judge, keys);
    }
  }

  private static int count(Fate[] byRow, Fate wanted) {
    int count = 0;
    for (Fate fate : byRow) {
      count += fate == wanted ? 1 : 0;
    }
    return count;
  }

  /** To ask whether one cell changed is to read both rows whole, so it is asked only if need be. */
  private boolean isOverwritten(int pair, Fate[] byRow, Judge judge) {
    boolean isType2 = judge.role(pair) == Role.TYPE2;
    boolean hasChanged = review.comparison.hasChanged(pair);
    for (int row = 0; row < byRow.length; row++) {
      if (byRow[row].isInPlace()
          && !(isType2 && byRow[row] == Fate.OVERWRITE)
          && (hasChanged || judge.pairs.kind(row) == ChangeKind.NEW)
          && judge.isChanged(pair, row)) {
        return true;
      }
    }
    return false;
  }

  /** Counts the rows that the all-versions edit will write, and returns for how many keys. */
  private int countVersions(Fate[] byRow, Judge judge, KeyEncoder keys) {
    int count = 0;
    for (int row = 0; row < byRow.length; row++) {
      Fate fate = byRow[row];
      if (Step.ALL_VERSIONS.takes(fate, judge, row)) {
        if (count++ == 0) {
          keys.encode(true, judge::older);
        }
        int versions = fold.countVersions(keys, row);
        boolean writesLatest =
            fate.isInPlace() || (fate.endsRow() && review.terms.dimension().canEndRows());
        allVersionsRows.add(versions + (fate.isNewVersion() ? 1L : 0L));
        otherVersionsRows.add(versions - (writesLatest ? 1L : 0L));
      }
    }
    return count;
  }

  /** The stretches that have rows for a step. */
  List<Stretch> stretches(Step step) {
    return IntStream.range(0, taken.length)
        .filter(s -> taken[s][step.ordinal()] > 0)
        .mapToObj(stretches::get)
        .toList();
  }

  long count(Step step) {
    return Arrays.stream(taken).mapToLong(counts -> counts[step.ordinal()]).sum();
  }

  long count(Fate fate) {
    return fates.get(fate.ordinal());
  }

  /** How many of the table's rows a step must affect. */
  long affected(Step step) {
    return step == Step.ALL_VERSIONS ? allVersionsRows.sum() : count(step);
  }

  boolean isOverwritten(int comparedPair) {
    return overwritten.contains(comparedPair);
  }

  /** The physical rows, each counted once. */
  Summary.Written written() {
    return new Summary.Written(
        count(Step.TOMBSTONE) + count(Step.NEW_VERSION) + count(Step.NEW_KEY),
        count(Step.END) + count(Step.OVERWRITE) + count(Step.MARK) + otherVersionsRows.sum(),
        count(Step.DELETE));
  }

  void warn(Run run) {
    if (count(Fate.AMEND) > 0) {
      run.warn(
          "%s amended in place, with no new version: the change fell in the tick in which the row starts."
              .formatted(
                  Texts.count(count(Fate.AMEND), "row")
                      + (count(Fate.AMEND) == 1 ? " was" : " were")));
    }
    if (count(Fate.WAIT) > 0) {
      run.warn(
          "The expiry of %s waits for a later run: it would fall at or before the row's start."
              .formatted(Texts.count(count(Fate.WAIT), "missing key")));
    }
  }
}
