package io.tabledelta.history;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Gives one column of an edit its values.
 *
 * @param <R> what holds the few rows that are written next
 */
@FunctionalInterface
interface Filler<R> {
  /** Prepares for the rows that are held now, and returns what appends the cell of one. */
  IntConsumer bind(R rows, Cells into);

  /** Appends the cells of the first {@code size} rows. */
  default void addAll(R rows, int size, Cells into) {
    IntConsumer add = bind(rows, into);
    for (int row = 0; row < size; row++) {
      add.accept(row);
    }
  }

  static <R> Filler<R> constant(Cells cell) {
    return (_, into) -> _ -> into.addView(cell, 0);
  }

  /** A test of one of the rows. */
  @FunctionalInterface
  interface Test<R> {
    boolean passes(R rows, int row);
  }

  /** This filler for the rows that pass, and another for the rest. */
  default Filler<R> where(Test<R> test, Filler<R> otherwise) {
    return (rows, into) -> {
      IntConsumer yes = bind(rows, into);
      IntConsumer no = otherwise.bind(rows, into);
      return row -> (test.passes(rows, row) ? yes : no).accept(row);
    };
  }

  /**
   * Replaces what {@code into} holds with the first {@code size} rows, a filler for each column.
   */
  static <R> void fill(List<Filler<R>> fillers, R rows, int size, Rows into) {
    into.clear();
    for (int column = 0; column < fillers.size(); column++) {
      fillers.get(column).addAll(rows, size, into.column(column));
    }
  }
}
