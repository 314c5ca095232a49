package io.tabledelta.arrow;

import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredColumn;
import org.jspecify.annotations.Nullable;

/** One way that Arrow arranges values in buffers. */
@FunctionalInterface
interface Layout {
  /** Appends the cells at {@code offset + rows[from..to)} as they are stored. */
  void read(int offset, int[] rows, int from, int to, Cells into);

  /** The buffers, if they are all that {@link #read} looks at. */
  default @Nullable StoredColumn stored() {
    return null;
  }
}
