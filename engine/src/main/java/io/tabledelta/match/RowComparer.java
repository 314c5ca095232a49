package io.tabledelta.match;

import io.tabledelta.bind.UnsharedCells;
import io.tabledelta.change.Marks;
import io.tabledelta.change.RowMarks;
import io.tabledelta.change.Selection;
import io.tabledelta.change.Verdicts;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Allocator;
import io.tabledelta.result.ChangeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares the matched rows that may differ, and gives every row its stream. For one thread. */
final class RowComparer {
  private final Pairs pairs;
  private final Selection oldAlone;
  private final Selection newAlone;
  private final ComparedColumn[] columns;
  private final int comparedLinks;
  private final boolean anyMatched;
  private final RowMarks streams;
  private final Verdicts.Writer verdicts;

  RowComparer(
      Pairs pairs,
      ComparedColumn[] columns,
      int comparedLinks,
      boolean anyMatched,
      RowMarks streams,
      Verdicts.Writer verdicts,
      Allocator allocator) {
    this.oldAlone = new Selection(pairs.oldSide, allocator);
    this.newAlone = new Selection(pairs.newSide, allocator);
    this.pairs = pairs;
    this.columns = columns;
    this.comparedLinks = comparedLinks;
    this.anyMatched = anyMatched;
    this.streams = streams;
    this.verdicts = verdicts;
  }

  void compareNew(int position) {
    Part part = pairs.newSide.parts[position];
    Marks marks = streams.batch(false, position);
    marks.fill(RowMarks.of(ChangeKind.UNCHANGED));
    for (int row = 0; row < part.size; ) {
      row = compareFrom(position, row, marks);
    }
    verdicts.finish(position);
    mark(part, Link.ALONE, ChangeKind.NEW, marks);
    mark(part, Link.DUPLICATE, ChangeKind.REJECTED, marks);
    mark(part, Link.SUPERSEDED, null, marks);
    showUnmatched(false, position);
  }

  /** Marks the old rows that no new row has claimed. */
  void finishOld(int position) {
    Part part = pairs.oldSide.parts[position];
    mark(part, Link.ALONE, ChangeKind.DELETED, streams.batch(true, position));
    showUnmatched(true, position);
  }

  private static void mark(Part part, int link, @Nullable ChangeKind kind, Marks marks) {
    for (int row = -1; (row = part.links.next(row + 1, link)) < part.size; ) {
      marks.set(row, RowMarks.of(kind));
    }
  }

  /** Compares the next few rows that may differ, and returns the row after them. */
  private int compareFrom(int position, int first, Marks marks) {
    int next;
    do {
      next = pairs.select(position, first, comparedLinks);
    } while (pairs.size() > 0 && pairs.unpairCollisions());
    if (pairs.size() > 0) {
      // Every rule sees its doubtful rows before any judges, so that one scan serves them all.
      for (ComparedColumn column : columns) {
        column.prepare(pairs);
      }
      for (ComparedColumn column : columns) {
        column.compare(pairs, marks, verdicts);
      }
    }
    return next;
  }

  /** Shows the tallies the cells of New or Deleted rows, while those may tell them something. */
  private void showUnmatched(boolean isOld, int position) {
    Selection rows = isOld ? oldAlone : newAlone;
    (isOld ? pairs.oldSide : pairs.newSide).select(position, anyMatched ? Link.ALONE : 0, rows);
    UnsharedCells[] wanting = new UnsharedCells[columns.length];
    int[] wanted = new int[columns.length];
    int count = 0;
    for (ComparedColumn column : columns) {
      wanting[count] = column.tally.unshared();
      wanted[count] = isOld ? column.pair.oldColumn() : column.pair.newColumn();
      count += rows.size > 0 && wanting[count].wantsMore(isOld) ? 1 : 0;
    }
    Cells[] cells = rows.read(Arrays.copyOf(wanted, count));
    for (int i = 0; i < count; i++) {
      wanting[i].observeAll(isOld, cells[i]);
    }
  }
}
