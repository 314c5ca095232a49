package io.tabledelta.history;

import io.tabledelta.versions.Timeline;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One version of a key, as it will be after the load. Each value is that of some row's cell. */
final class Version {
  /**
   * What a Type 3 column's companion holds.
   *
   * @param isMoved whether it is the row's value of the column itself, and not of the companion
   */
  record Previous(DatedRow row, boolean isMoved) {}

  /** The row that it is in the table; null if it is to be inserted. */
  final @Nullable DatedRow stored;

  /** The stored row whose other columns it has; null for a key that the table lacks. */
  final @Nullable DatedRow origin;

  /** The last row that gave it values. */
  DatedRow latest;

  /** For each pair of the plan. */
  final DatedRow[] values;

  /** For each companion of a Type 3 column; null for NULL. */
  final @Nullable Previous[] previous;

  final long start;
  long end;
  long number;
  boolean isMarked;
  boolean isInferred;

  /** Its position among its group's rows of the edit that writes it. */
  int position;

  /** What {@link #end} was before the load. */
  final long storedEnd;

  /** A stored version. */
  Version(DatedRow row, long start, long end, int pairs, int companions) {
    this.stored = row;
    this.origin = row;
    this.latest = row;
    this.values = new DatedRow[pairs];
    this.previous = new Previous[companions];
    Arrays.fill(values, row);
    Arrays.fill(previous, new Previous(row, false));
    this.start = start;
    this.end = end;
    this.storedEnd = end;
    this.number = row.number();
    this.isMarked = row.is(DatedRow.DELETED);
    this.isInferred = row.is(DatedRow.INFERRED);
  }

  /** A new version with the values of a source row. */
  Version(DatedRow row, @Nullable DatedRow origin, long start, int pairs, int companions) {
    this.stored = null;
    this.origin = origin;
    this.latest = row;
    this.values = new DatedRow[pairs];
    this.previous = new Previous[companions];
    Arrays.fill(values, row);
    this.start = start;
    this.end = Timeline.NO_END;
    this.storedEnd = start;
  }

  void copyValues(Version other) {
    System.arraycopy(other.values, 0, values, 0, values.length);
    System.arraycopy(other.previous, 0, previous, 0, previous.length);
  }

  boolean isOpen() {
    return end == Timeline.NO_END;
  }
}
