package io.tabledelta.match;

import io.tabledelta.bind.ColumnRule;
import io.tabledelta.change.ColumnTally;
import io.tabledelta.change.Marks;
import io.tabledelta.change.RowMarks;
import io.tabledelta.change.Verdicts;
import io.tabledelta.column.Cells;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Role;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;

/** Judges and counts one compared column of a few {@link Pairs} at a time. For one thread. */
final class ComparedColumn {
  private static final int TYPE2 = RowMarks.of(ChangeKind.CHANGED_TYPE2);

  final ColumnPair pair;
  final ColumnTally tally;
  private final int position;
  private final ColumnRule rule;
  private final boolean isReadDifferently;
  private final boolean isExact;
  private final int changedMark;

  /** The rows whose cells are not plainly equal. */
  private final int[] doubtful = new int[Pairs.MAX_ROWS];

  private int count;

  /**
   * @param position the column's position among the compared ones
   * @param isReadDifferently whether even equal text must be judged
   */
  ComparedColumn(
      int position,
      ColumnPair pair,
      ColumnRule rule,
      ColumnTally tally,
      boolean isReadDifferently) {
    this.position = position;
    this.pair = pair;
    this.rule = rule;
    this.tally = tally;
    this.isReadDifferently = isReadDifferently;
    this.isExact = rule.isExact() && !pair.keepsOnNull() && !isReadDifferently;
    this.changedMark = pair.role() == Role.TYPE2 ? TYPE2 : RowMarks.of(ChangeKind.CHANGED_TYPE1);
  }

  /** Finds the doubtful rows, and shows them to the rule. */
  void prepare(Pairs pairs) {
    Cells older = pairs.cells(position, true);
    Cells newer = pairs.cells(position, false);
    count =
        isReadDifferently
            ? findPresent(older, newer)
            : rule.filtered(true, older).findDifferent(rule.filtered(false, newer), doubtful);
    rule.prepare(older, newer, doubtful, count);
  }

  private int findPresent(Cells older, Cells newer) {
    int found = 0;
    for (int row = 0; row < older.size(); row++) {
      doubtful[found] = row;
      found += older.isNull(row) && newer.isNull(row) ? 0 : 1;
    }
    return found;
  }

  /** Judges the prepared rows, and marks the changed ones among the streams of their new part. */
  void compare(Pairs pairs, Marks streams, Verdicts.Writer verdicts) {
    Cells older = pairs.cells(position, true);
    Cells newer = pairs.cells(position, false);
    int[] ids = pairs.newer.ids;
    for (int i = 0; i < count; i++) {
      int row = doubtful[i];
      int inPart = Side.rowOf(ids[row]);
      Verdict verdict = isExact ? Verdict.CHANGED : judge(older, newer, row);
      if (verdict == Verdict.EQUAL) {
        continue;
      }
      verdicts.set(inPart, position, verdict);
      if (!tally.countUnseen(verdict)) {
        tally.count(verdict, older, newer, row, ids[row]);
      }
      if (verdict == Verdict.CHANGED && streams.get(inPart) != TYPE2) {
        streams.set(inPart, changedMark);
      }
    }
  }

  private Verdict judge(Cells older, Cells newer, int row) {
    if (pair.keepsOnNull() && newer.isNull(row)) {
      return Verdict.EQUAL;
    }
    return isReadDifferently && older.identical(row, newer, row)
        ? rule.judgeSameText(older, newer, row)
        : rule.judge(older, newer, row);
  }
}
