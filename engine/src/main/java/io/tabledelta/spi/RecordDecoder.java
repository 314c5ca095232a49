package io.tabledelta.spi;

import io.tabledelta.column.Cells;
import org.jspecify.annotations.Nullable;

/** Decodes raw records of one layout: whole columns, or only the cells in which two differ. */
public interface RecordDecoder {
  /**
   * Sets, on both sides, each cell whose bytes differ between a row's two records. Any other cell
   * is set on both sides or on neither.
   *
   * @param oldCells by column, each with a cell for every record; null where a column is unwanted
   */
  void setDifferences(
      Cells oldRecords, Cells newRecords, @Nullable Cells[] oldCells, @Nullable Cells[] newCells);

  /** Appends to {@code into[i]} the cells of {@code columns[i]} in some records of any batches. */
  void read(Cells records, int[] columns, Cells[] into);
}
