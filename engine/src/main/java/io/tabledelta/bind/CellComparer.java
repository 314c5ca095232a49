package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Allocator;
import io.tabledelta.rule.Verdict;
import org.jspecify.annotations.Nullable;

/** Compares any one cell of an old column with any one of a new column. For one thread. */
public final class CellComparer {
  private static final int[] ONLY_ROW = {0};

  private final ColumnBinding column;
  private final ColumnRule rule;
  private final boolean isAlike;
  private final boolean isExact;
  private final Cells left;
  private final Cells right;
  private @Nullable Boolean readsApart;

  public CellComparer(ColumnBinding column, Allocator allocator) {
    this.column = column;
    this.rule = column.newRule(allocator);
    boolean isOneColumn = column.older().text().equals(column.newer().text());
    this.isAlike = isOneColumn || column.older().type().equals(column.newer().type());
    this.isExact = isAlike && rule.isExact();
    this.left = new Cells(column.older().type(), allocator);
    this.right = new Cells(column.newer().type(), allocator);
    this.readsApart = (isOneColumn || !column.readsBoth()) ? false : null;
  }

  public Verdict compare(Cells older, int oldRow, Cells newer, int newRow) {
    boolean isIdentical = isAlike && older.identical(oldRow, newer, newRow);
    if (isIdentical && (older.isNull(oldRow) || !readsApart())) {
      return Verdict.EQUAL;
    }
    return isExact ? Verdict.CHANGED : judge(older, oldRow, newer, newRow, isIdentical);
  }

  private Verdict judge(Cells older, int oldRow, Cells newer, int newRow, boolean isIdentical) {
    left.clear();
    right.clear();
    left.addView(older, oldRow);
    right.addView(newer, newRow);
    if (!isIdentical && rule.commonOld(left).identical(0, rule.commonNew(right), 0)) {
      return Verdict.EQUAL;
    }
    rule.prepare(left, right, ONLY_ROW, 1);
    return isIdentical ? rule.judgeSameText(left, right, 0) : rule.judge(left, right, 0);
  }

  private boolean readsApart() {
    if (readsApart == null) {
      readsApart = column.readsApart();
    }
    return readsApart;
  }
}
