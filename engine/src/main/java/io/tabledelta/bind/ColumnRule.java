package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.rule.Verdict;

/**
 * Compares the cells of an old column with those of a new one. Each side is first brought to a
 * common form, in which identical cells are equal; that form is what gets hashed. For a key it is
 * the whole rule. Any other pair that is not identical in it is then judged. For one thread.
 */
public interface ColumnRule {
  /** The old cells in the common form, valid until the next call. */
  default Cells commonOld(Cells cells) {
    return cells;
  }

  default Cells commonNew(Cells cells) {
    return cells;
  }

  /**
   * One side's cells in a form that may be cheaper than the common one, but serves only to find
   * equal pairs: a cell that is identical to one of the other side equals it.
   */
  default Cells filtered(boolean isOld, Cells cells) {
    return isOld ? commonOld(cells) : commonNew(cells);
  }

  /** Whether any two cells that are not identical have changed. */
  default boolean isExact() {
    return false;
  }

  /** Sees the rows that will be judged next, and says what it will need for them. */
  default void prepare(Cells older, Cells newer, int[] rows, int count) {}

  /** Judges a row whose common or filtered forms differ, given its cells as they were read. */
  Verdict judge(Cells older, Cells newer, int row);

  /** Judges a row whose cells are identical, in files that read them differently. */
  default Verdict judgeSameText(Cells older, Cells newer, int row) {
    return Verdict.EQUAL;
  }
}
