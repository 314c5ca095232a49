package io.tabledelta.change;

import io.tabledelta.bind.ChangePattern;
import io.tabledelta.bind.ColumnBinding;
import io.tabledelta.bind.UnsharedCells;
import io.tabledelta.column.Cells;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.Values;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one thread has seen of one compared column. */
public final class ColumnTally {
  private final ColumnPair pair;
  private final ColumnBinding column;
  private final UnsharedCells unshared;
  private final long[] counts = new long[Verdict.values().length];
  private final ChangePattern pattern;

  private Summary.@Nullable Example example;
  private int exampleId = Integer.MAX_VALUE;

  ColumnTally(ColumnPair pair, ColumnBinding column) {
    this.pair = pair;
    this.column = column;
    this.unshared = new UnsharedCells(column);
    this.pattern = new ChangePattern(column.older(), column.newer(), pair.options().zone());
  }

  /** Whether a column's counts include a cell with this verdict, in a row of this stream. */
  public static boolean counts(Verdict verdict, @Nullable ChangeKind kind) {
    return verdict != Verdict.EQUAL
        && kind != null
        && (kind.isChanged() || (kind == ChangeKind.UNCHANGED && verdict != Verdict.CHANGED));
  }

  /** Counts a pair of cells that are not simply equal. */
  public void count(Verdict verdict, Cells older, Cells newer, int row, int newId) {
    counts[verdict.ordinal()]++;
    if (verdict == Verdict.CHANGED) {
      pattern.observe(older, newer, row);
    } else if (verdict == Verdict.RESPELLED && newId < exampleId) {
      exampleId = newId;
      example = new Summary.Example(Values.brief(older, row), Values.brief(newer, row));
    }
    unshared.observe(true, older, row);
    unshared.observe(false, newer, row);
  }

  /** Counts a changed pair without its cells, and returns true, if they could show nothing more. */
  public boolean countUnseen(Verdict verdict) {
    if (verdict != Verdict.CHANGED
        || pattern.wantsMore()
        || unshared.wantsMore(true)
        || unshared.wantsMore(false)) {
      return false;
    }
    counts[verdict.ordinal()]++;
    return true;
  }

  /** Has seen the cells that were counted, and takes those of New and Deleted rows too. */
  public UnsharedCells unshared() {
    return unshared;
  }

  void add(ColumnTally other) {
    for (int verdict = 0; verdict < counts.length; verdict++) {
      counts[verdict] += other.counts[verdict];
    }
    if (other.exampleId < exampleId) {
      exampleId = other.exampleId;
      example = other.example;
    }
    pattern.add(other.pattern);
    unshared.add(other.unshared);
  }

  Summary.Column summary() {
    return new Summary.Column(
        pair.name(),
        column.older().type(),
        column.newer().type(),
        counts[Verdict.CHANGED.ordinal()],
        counts[Verdict.RESPELLED.ordinal()],
        counts[Verdict.TOLERATED.ordinal()],
        pair.masked() ? null : example);
  }

  Optional<String> hint() {
    return pair.masked() ? Optional.empty() : pattern.hint(pair.name());
  }
}
