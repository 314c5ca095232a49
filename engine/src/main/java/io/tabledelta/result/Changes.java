package io.tabledelta.result;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.TextColumn;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * The next few rows of one stream. Nothing is decoded until it is asked for, and all that is handed
 * out belongs to the engine and is valid only until the sink has accepted it.
 */
public interface Changes {
  ChangeKind kind();

  int size();

  /** The whole rows as an Arrow batch. */
  VectorSchemaRoot rows();

  /** The whole rows in working form, as {@link Layout#schema} describes them. */
  Rows wholeRows();

  /** A row for each changed cell, as {@link Layout#cellsSchema} describes them. */
  Rows changedCells();

  /** Columns of the old side, by position: NULL where a row has no old side. */
  Cells[] oldCells(int... columns);

  /** Columns of the new side, by position: NULL where a row has no new side. */
  Cells[] newCells(int... columns);

  /** How a row's cells compare, in the column at this position of the plan's compared pairs. */
  Verdict verdict(int compared, int row);

  /** How a column of the old side is read as values, should it hold text. */
  TextColumn oldText(int column);

  TextColumn newText(int column);

  /** A row's key, as a message shows it. */
  String describeKey(int row);

  /** Why a row was rejected. */
  String reason(int row);
}
