package io.tabledelta.binary;

import io.tabledelta.column.Cells;

/** Turns cells as a format stores them, integers or views of bytes, into their type's form. */
@FunctionalInterface
public interface Conversion {
  /** Leaves cells as they are. */
  Conversion NONE = (_, _) -> {};

  /** Converts in place the cells from {@code first} on. NULLs stay. */
  void apply(Cells cells, int first);

  default Conversion then(Conversion next) {
    return (cells, first) -> {
      apply(cells, first);
      next.apply(cells, first);
    };
  }

  /** Converts one cell that is not NULL. */
  @FunctionalInterface
  interface OfCell {
    void apply(Cells cells, int row);
  }

  static Conversion eachCell(OfCell conversion) {
    return (cells, first) -> {
      for (int row = first; row < cells.size(); row++) {
        if (!cells.isNull(row)) {
          conversion.apply(cells, row);
        }
      }
    };
  }
}
