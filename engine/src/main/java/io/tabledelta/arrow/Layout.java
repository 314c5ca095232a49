package io.tabledelta.arrow;

import io.tabledelta.column.Cells;

/** One way that Arrow arranges values in buffers. */
@FunctionalInterface
interface Layout {
  /** Appends the cells at {@code offset + rows[from..to)} as they are stored. */
  void read(int offset, int[] rows, int from, int to, Cells into);

  /** Checks whatever {@link #read} takes on trust of these rows. */
  default void check(int offset, int count) {}
}
