package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;

/** Gives many cells their {@link Values#brief} text, with no object for each. For one thread. */
public final class Speller {
  private final WordSpeller words = new WordSpeller();

  /** Appends the text of the cells from {@code from} up to {@code to}. Text gets a view. */
  public void addAll(Cells cells, int from, int to, Cells into) {
    if (cells.type().kind() == Kind.BINARY || Values.isPadded(cells.type())) {
      addStrings(cells, from, to, into);
    } else if (cells.type().isWord()) {
      addWords(cells, from, to, into);
    } else {
      int first = into.extend(to - from);
      System.arraycopy(cells.words(), from, into.words(), first, to - from);
      System.arraycopy(cells.lengths(), from, into.lengths(), first, to - from);
    }
  }

  private static void addStrings(Cells cells, int from, int to, Cells into) {
    for (int row = from; row < to; row++) {
      Values.add(into, Values.brief(cells, row));
    }
  }

  private void addWords(Cells cells, int from, int to, Cells into) {
    int first = into.extend(to - from);
    int[] lengths = into.lengths();
    for (int row = from; row < to; row++) {
      lengths[first + row - from] = cells.isNull(row) ? Cells.NULL : words.add(cells, row);
    }
    long next = words.moveTo(into);
    for (int row = first; row < into.size(); row++) {
      into.set(row, lengths[row] == Cells.NULL ? 0 : next, lengths[row]);
      next += Math.max(lengths[row], 0);
    }
  }
}
