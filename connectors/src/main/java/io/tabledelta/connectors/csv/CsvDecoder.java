package io.tabledelta.connectors.csv;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.RecordDecoder;
import org.jspecify.annotations.Nullable;

/** Walks two records together. What they share is passed at speed, and cut on one side only. */
record CsvDecoder(FieldReader fields, Syntax syntax, ReadOptions options) implements RecordDecoder {
  @Override
  public void read(Cells records, int[] columns, Cells[] into) {
    FieldWalk walk = new FieldWalk(fields, syntax, options, records.size());
    walk.read(
        records.size(),
        (first, count) -> place(walk, records, first, count),
        columns,
        records.isTame(),
        into);
  }

  private static void place(FieldWalk walk, Cells records, int first, int count) {
    for (int i = 0; i < count; i++) {
      long start = records.address(first + i);
      walk.set(i, start, start + records.length(first + i));
    }
    walk.start(count);
  }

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
    for (int field = 0; field < oldCells.length; field++) {
      long passed = passShared(left, right, Math.min(leftEnd - left, rightEnd - right));
      field += (int) (passed >>> Integer.SIZE);
      if (field >= oldCells.length) {
        return;
      }
      left += (int) passed;
      right += (int) passed;
      long quoted = sharedQuoted(field, left, leftEnd, right, rightEnd);
      if (quoted > 0) {
        left += quoted;
        right += quoted;
        continue;
      }
      left = read(field, left, leftEnd, oldCells[field], row) + 1;
      right = read(field, right, rightEnd, newCells[field], row) + 1;
      if (leftEnd - left == rightEnd - right
          && (left >= leftEnd || Memory.equal(left, right, leftEnd - left))) {
        return;
      }
    }
  }

  /**
   * Passes whole fields that both sides share, up to a difference, a quote or the last few bytes.
   * Returns how many in the high half, and how many bytes they take in the low half.
   */
  private long passShared(long left, long right, long length) {
    long delimiters = fields.delimiters;
    long quotes = fields.quotes;
    long count = 0;
    long bytes = 0;
    long stops = 0;
    for (long to = Long.BYTES; stops == 0 && to - length <= 0; to += Long.BYTES) {
      long word = Memory.getLong(left + to - Long.BYTES);
      stops = (word ^ Memory.getLong(right + to - Long.BYTES)) | Words.all(word, quotes);
      long separators = Words.all(word, delimiters) & (stops - 1) & ~stops;
      count += Words.count(separators);
      int after = Long.numberOfLeadingZeros(separators) >>> 3;
      // With no separator, the position is cancelled: a branch here could not be predicted.
      bytes = Math.max(bytes, (to - after) & ((after >>> 3) - 1));
    }
    return count << Integer.SIZE | bytes;
  }

  /** The bytes of a quoted field and its separator, if both sides go on with them; else 0. */
  private long sharedQuoted(int field, long left, long leftEnd, long right, long rightEnd) {
    if (left >= leftEnd || !fields.isQuoted(left)) {
      return 0;
    }
    long length = fields.endOf(field, left, leftEnd) + 1 - left;
    return length <= Math.min(leftEnd - left, rightEnd - right) && Memory.equal(left, right, length)
        ? length
        : 0;
  }

  private long read(int field, long start, long recordEnd, @Nullable Cells into, int row) {
    return into == null
        ? fields.endOf(field, start, recordEnd)
        : fields.read(field, start, recordEnd, into, row);
  }
}
