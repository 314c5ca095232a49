package io.tabledelta.change;

import io.tabledelta.column.Cells;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.SharedBatches;

/** A whole side, of which only some batches were compared. Those are read as they were then. */
final class SplicedRows extends TableRows {
  private final TableRows compared;

  /** For each batch, its position among the compared ones, or {@link #NONE}. */
  final int[] comparedPositions;

  /** For each compared batch, its position here. */
  final int[] positions;

  SplicedRows(Input input, SharedBatches.Side side, TableRows compared) {
    super(input, side.batches());
    this.compared = compared;
    this.comparedPositions = new int[side.batches().size()];
    this.positions = new int[compared.batches().size()];
    for (int position = 0, count = 0; position < comparedPositions.length; position++) {
      comparedPositions[position] = NONE;
      if (side.partners()[position] == SharedBatches.NONE) {
        comparedPositions[position] = count;
        positions[count++] = position;
      }
    }
  }

  /** A row's id among the compared ones, or {@link #NONE}. */
  int comparedId(int id) {
    return moved(id, comparedPositions);
  }

  /** The id here of a compared row. */
  int idOfCompared(int id) {
    return moved(id, positions);
  }

  /** The id of the same row in the batch that stands for its own; {@link #NONE} if none does. */
  static int moved(int id, int[] batches) {
    return id == NONE || batches[batchOf(id)] == NONE ? NONE : id(batches[batchOf(id)], rowOf(id));
  }

  @Override
  public void read(int[] columns, int[] ids, int count, int[] scratch, Cells[] into) {
    int[] some = new int[count];
    for (int from = 0, to = 0; from < count; from = to) {
      boolean isLeftOut = isLeftOut(ids[from]);
      for (; to < count && isLeftOut(ids[to]) == isLeftOut; to++) {
        some[to - from] = isLeftOut ? ids[to] : comparedId(ids[to]);
      }
      if (isLeftOut) {
        super.read(columns, some, to - from, scratch, into);
      } else {
        compared.read(columns, some, to - from, scratch, into);
      }
    }
  }

  private boolean isLeftOut(int id) {
    return id != NONE && comparedId(id) == NONE;
  }
}
