package io.tabledelta.change;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A range of a change set, side by side: each row has a new side, an old side or both. Cells are
 * decoded when first asked for, and are valid until the next range is loaded. For one thread.
 */
public final class ChangeCursor implements AutoCloseable {

  private final ChangeSet changes;
  private final List<ColumnPair> key;
  private final Selection older;
  private final Selection newer;
  private final long[] verdicts = new long[Batch.MAX_ROWS];
  private boolean hasVerdicts;
  private long before;

  ChangeCursor(ChangeSet changes, Allocator allocator) {
    this.changes = changes;
    this.key = changes.binding().plan().keys();
    this.older = new Selection(changes.matched.older(), allocator);
    this.newer = new Selection(changes.matched.newer(), allocator);
  }

  public void load(RowRange range) {
    older.clear();
    newer.clear();
    hasVerdicts = false;
    before = range.before();
    IntUnaryOperator partners = changes.matched.partners();
    range.forEachId(
        id -> {
          older.add(range.isOld() ? id : partners.applyAsInt(id));
          newer.add(range.isOld() ? TableRows.NONE : id);
        });
  }

  public int size() {
    return older.size;
  }

  /** How many rows come before this one, in all the ranges that were cut with its own. */
  public long position(int row) {
    return before + row;
  }

  public boolean hasOld(int row) {
    return older.ids[row] != TableRows.NONE;
  }

  public boolean hasNew(int row) {
    return newer.ids[row] != TableRows.NONE;
  }

  /** The id of the row's new side or, if it has none, of its old side. */
  public int id(int row) {
    return (hasNew(row) ? newer : older).ids[row];
  }

  /** Columns of the old side, by position: NULL where a row has no old side. */
  public Cells[] oldCells(int... columns) {
    return older.read(columns);
  }

  /** Columns of the new side, by position: NULL where a row has no new side. */
  public Cells[] newCells(int... columns) {
    return newer.read(columns);
  }

  /** The row's stream; null if it is in none. */
  public @Nullable ChangeKind kind(int row) {
    return RowMarks.kindOf(changes.streams.get(!hasNew(row), id(row)));
  }

  /** How a row's cells compare, in the column at this position of the plan's compared pairs. */
  public Verdict verdict(int compared, int row) {
    return changes.matched.verdicts().get(verdicts(row), compared);
  }

  /** Whether every verdict of the row is {@link Verdict#EQUAL}. */
  public boolean isEqual(int row) {
    return verdicts(row) == Verdicts.ALL_EQUAL;
  }

  private long verdicts(int row) {
    if (!hasVerdicts) {
      changes.matched.verdicts().find(newer.ids, size(), verdicts);
      hasVerdicts = true;
    }
    return verdicts[Objects.checkIndex(row, size())];
  }

  /** Why a row was rejected. */
  public String reason(int row) {
    return changes.reasons.getOrDefault(newer.ids[row], "duplicate key");
  }

  /** The table and the place in it of the row's new side or, if it has none, its old side. */
  public String locate(int row) {
    TableRows own = (hasNew(row) ? newer : older).side;
    return own.input.name() + ", " + own.locate(id(row));
  }

  /** The row's key, as a message shows it. */
  public String describeKey(int row) {
    Cells[] parts = hasNew(row) ? newCells(Plan.newColumns(key)) : oldCells(Plan.oldColumns(key));
    return ColumnPair.showKey(key, parts, row);
  }

  @Override
  public void close() {
    older.close();
    newer.close();
  }
}
