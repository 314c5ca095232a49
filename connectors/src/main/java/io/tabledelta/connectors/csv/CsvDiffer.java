package io.tabledelta.connectors.csv;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.RecordDiffer;
import org.jspecify.annotations.Nullable;

/** Walks two records together. What they share is passed at speed, and cut on one side only. */
record CsvDiffer(FieldReader fields, ReadOptions options) implements RecordDiffer {
  @Override
  public void setDifferences(
      Cells oldRecords, Cells newRecords, @Nullable Cells[] oldCells, @Nullable Cells[] newCells) {
    for (int row = 0; row < oldRecords.size(); row++) {
      long left = oldRecords.address(row);
      long right = newRecords.address(row);
      setDifferences(
          left,
          left + oldRecords.length(row),
          right,
          right + newRecords.length(row),
          oldCells,
          newCells,
          row);
    }
    for (int column = 0; column < oldCells.length; column++) {
      Cells older = oldCells[column];
      Cells newer = newCells[column];
      if (older != null && newer != null) {
        options.applyNulls(older, 0);
        options.applyNulls(newer, 0);
      }
    }
  }

  private void setDifferences(
      long left,
      long leftEnd,
      long right,
      long rightEnd,
      @Nullable Cells[] oldCells,
      @Nullable Cells[] newCells,
      int row) {
    for (int field = 0; field < oldCells.length && left <= leftEnd && right <= rightEnd; field++) {
      int shared =
          Memory.sharedLength(left, right, (int) Math.min(leftEnd - left, rightEnd - right));
      if (left + shared >= leftEnd && right + shared >= rightEnd) {
        return;
      }
      long mismatch = left + shared;
      long start = left;
      int separators = fields.countSeparators(start, mismatch);
      if (separators > 0) {
        field += separators;
        left = Words.findLast(fields.delimiters, start, mismatch) + 1;
      }
      for (long end;
          separators < 0 && (end = fields.endOf(field, left, leftEnd)) < mismatch;
          field++) {
        left = end + 1;
      }
      right += left - start;
      if (field >= oldCells.length) {
        return;
      }
      left = read(field, left, leftEnd, oldCells[field], row) + 1;
      right = read(field, right, rightEnd, newCells[field], row) + 1;
    }
  }

  private long read(int field, long start, long recordEnd, @Nullable Cells into, int row) {
    return into == null
        ? fields.endOf(field, start, recordEnd)
        : fields.read(field, start, recordEnd, into, row);
  }
}
