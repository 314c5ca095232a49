package io.tabledelta.match;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.Rules;
import io.tabledelta.change.Selection;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Plan;
import io.tabledelta.spi.RecordDecoder;
import org.jspecify.annotations.Nullable;

/** A few matched rows side by side, with their cells. One thread's reusable workspace. */
final class Pairs {
  /** Few enough that both sides of the rows stay in the cache, and their pages in the TLB. */
  static final int MAX_ROWS = 128;

  final Side oldSide;
  final Side newSide;
  final Selection older;
  final Selection newer;

  private final Rules keys;
  private final int[] collisions = new int[MAX_ROWS];
  private final int[] oldColumns;
  private final int[] newColumns;
  private final @Nullable DifferingCells differing;

  /** The cells that are judged: the key's, then those of the compared columns. */
  private Cells[] left = {};

  private Cells[] right = {};

  /** Unless it {@code needsEqualCells}, those may read as NULL on both sides. */
  Pairs(Binding binding, Side oldSide, Side newSide, boolean needsEqualCells, Allocator allocator) {
    Plan plan = binding.plan();
    this.oldSide = oldSide;
    this.newSide = newSide;
    this.older = new Selection(needsEqualCells ? oldSide : oldSide.asStored(), allocator);
    this.newer = new Selection(needsEqualCells ? newSide : newSide.asStored(), allocator);

    this.keys = binding.newRules(plan.keys(), allocator);

    this.oldColumns = Plan.oldColumns(plan.keysAndCompared());
    this.newColumns = Plan.newColumns(plan.keysAndCompared());
    RecordDecoder differ = DifferingCells.differ(oldSide, newSide, plan);
    this.differing =
        differ == null || needsEqualCells
            ? null
            : new DifferingCells(differ, oldSide.input, newSide.input, oldColumns, allocator);
  }

  /**
   * Becomes the next rows of a new part with one of these links, and returns the row after them.
   */
  int select(int position, int first, int links) {
    return newSide.select(position, first, links, MAX_ROWS, older, newer);
  }

  int size() {
    return older.size;
  }

  /** Reads the cells, unpairs the rows whose keys share only a hash, and says if there were any. */
  boolean unpairCollisions() {
    if (differing != null) {
      differing.read(older, newer);
    }
    left = differing != null ? differing.cells(true) : older.read(oldColumns);
    right = differing != null ? differing.cells(false) : newer.read(newColumns);
    if (older.side instanceof StoredForm oldForm && newer.side instanceof StoredForm newForm) {
      spellDiffering(oldForm, newForm);
    }
    boolean any = false;
    for (int k = 0; k < keys.size(); k++) {
      int count =
          keys.common(k, true, left[k]).findDifferent(keys.common(k, false, right[k]), collisions);
      for (int i = 0; i < count; i++) {
        oldSide.setLink(older.ids[collisions[i]], Link.ALONE);
        newSide.setPartner(newer.ids[collisions[i]], Side.NONE, Link.ALONE);
        any = true;
      }
    }
    return any;
  }

  private void spellDiffering(StoredForm oldForm, StoredForm newForm) {
    for (int c = 0; c < left.length; c++) {
      if (oldForm.givesBytes(oldColumns[c])) {
        clearIdentical(left[c], right[c]);
        oldForm.spell(oldColumns[c], left[c], size());
        newForm.spell(newColumns[c], right[c], size());
      }
    }
  }

  private static void clearIdentical(Cells left, Cells right) {
    for (int row = 0; row < left.size(); row++) {
      if (left.identical(row, right, row)) {
        left.set(row, 0, Cells.NULL);
        right.set(row, 0, Cells.NULL);
      }
    }
  }

  /** One side of the compared column at this position. */
  Cells cells(int column, boolean isOld) {
    return (isOld ? left : right)[keys.size() + column];
  }
}
