package io.tabledelta.dimension.load;

import io.tabledelta.dimension.Dimension;
import io.tabledelta.dimension.history.Fold;
import io.tabledelta.dimension.history.KeyEncoder;
import io.tabledelta.match.Stretch;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Texts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Counts what a load will do, before any of it is done. */
final class Agenda {
  private static final Set<ChangeKind> DIFFERENT =
      EnumSet.range(ChangeKind.NEW, ChangeKind.DELETED);
  private static final Step[] STEPS = Step.values();

  private final Review review;
  private final Fold fold;
  private final List<Stretch> stretches;

  /** For each stretch, how many of its rows each step takes. */
  private final int[][] taken;

  private final long[] fates = new long[Fate.values().length];

  /** The compared pairs that have changed in some row that is written in place. */
  private final BitSet overwritten = new BitSet();

  private final LongAdder allVersionsRows = new LongAdder();
  private final LongAdder otherVersionsRows = new LongAdder();

  Agenda(Review review, Fold fold, Run run) {
    this.review = review;
    this.fold = fold;
    // Most steps take rows of one kind, and so need not read the others.
    this.stretches =
        DIFFERENT.stream()
            .flatMap(kind -> review.comparison.stretches(Set.of(kind)).stream())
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
    int compared = review.terms.plan().compared().size();
    long[] seen = new long[fates.length];
    BitSet changed = new BitSet();
    review.comparison.load(stretches.get(stretch), judge.pairs);
    judge.load();
    for (int row = 0; row < judge.pairs.size(); row++) {
      Fate fate = judge.fate(row);
      seen[fate.ordinal()]++;
      for (int pair = 0; fate.isInPlace() && pair < compared; pair++) {
        if (judge.isChanged(pair, row)) {
          changed.set(pair);
        }
      }
      for (Step step : STEPS) {
        if (applies(step, dimension) && step.takes(fate, judge, row)) {
          if (step == Step.ALL_VERSIONS) {
            countVersions(judge, keys, row, fate, taken[stretch][step.ordinal()] == 0);
          }
          taken[stretch][step.ordinal()]++;
        }
      }
    }
    synchronized (this) {
      Arrays.setAll(fates, fate -> fates[fate] + seen[fate]);
      overwritten.or(changed);
    }
  }

  private static boolean applies(Step step, Dimension dimension) {
    return step == Step.END
        ? dimension.canEndRows()
        : step != Step.ALL_VERSIONS || dimension.keepsHistory();
  }

  private void countVersions(Judge judge, KeyEncoder keys, int row, Fate fate, boolean isFirst) {
    if (isFirst) {
      keys.encode(true, judge::older);
    }
    int versions = fold.countVersions(keys, row);
    boolean writesLatest =
        fate.isInPlace() || (fate.endsRow() && review.terms.dimension().canEndRows());
    allVersionsRows.add(versions + (fate.isNewVersion() ? 1L : 0L));
    otherVersionsRows.add(versions - (writesLatest ? 1L : 0L));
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
    return fates[fate.ordinal()];
  }

  /** How many of the table's rows a step must affect. */
  long affected(Step step) {
    return step == Step.ALL_VERSIONS ? allVersionsRows.sum() : count(step);
  }

  boolean isOverwritten(int comparedPair) {
    return overwritten.get(comparedPair);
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
