package io.tabledelta.history;

import io.tabledelta.column.Cells;

/** Appends a cell of one column to another, in the form that this one holds it in. */
@FunctionalInterface
interface CellCopy {
  CellCopy VIEW = (from, row, into) -> into.addView(from, row);

  void add(Cells from, int row, Cells into);
}
