package io.tabledelta.connectors.csv;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.ReadOptions;
import java.util.Arrays;

/**
 * A few valid records, walked side by side a field at a time. A column's fields are alike, so the
 * processor can predict each loop; and no record waits for another, so it can overlap them.
 */
final class FieldWalk {
  /** Few enough that the records stay in the nearest cache. */
  static final int MAX_RECORDS = 128;

  private final Syntax syntax;
  private final ReadOptions options;
  private final FieldReader fields;

  /** Only a record that has every field can be walked backward. */
  private final boolean hasFullRows;

  private final long[] starts;
  private final long[] ends;

  /** Where the current field starts in each record. */
  private final long[] positions;

  private int size;
  private int field;

  FieldWalk(Body body, int records) {
    this(body.fields(), body.syntax(), body.options(), records);
  }

  FieldWalk(FieldReader fields, Syntax syntax, ReadOptions options, int records) {
    this.syntax = syntax;
    this.options = options;
    this.fields = fields;
    this.hasFullRows = !options.shortRows();
    this.starts = new long[Math.min(records, MAX_RECORDS)];
    this.ends = new long[starts.length];
    this.positions = new long[starts.length];
  }

  void set(int record, long start, long end) {
    starts[record] = start;
    ends[record] = end;
  }

  /** Starts at the first field of the first {@code size} records. */
  void start(int size) {
    this.size = size;
    System.arraycopy(starts, 0, positions, 0, size);
    field = 0;
  }

  /** The positions in a list of columns, in the order in which the shortest walk meets them. */
  private int[] order(int[] columns) {
    long[] keyed = new long[columns.length];
    boolean ascending = true;
    for (int i = 0; i < keyed.length; i++) {
      keyed[i] = (long) columns[i] << Integer.SIZE | i;
      ascending &= i == 0 || keyed[i - 1] < keyed[i];
    }
    if (!ascending) {
      Arrays.sort(keyed);
    }
    int last = keyed.length - 1;
    boolean backward = last >= 0 && isNearEnd(columns[(int) keyed[0]]);
    int[] order = new int[keyed.length];
    for (int i = 0; i <= last; i++) {
      order[i] = (int) keyed[backward ? last - i : i];
    }
    return order;
  }

  private boolean isNearEnd(int column) {
    return hasFullRows && syntax.fields() - column < column;
  }

  /** Gives a walk some of a list of records, from {@code first} on. */
  interface Records {
    void place(int first, int count);
  }

  /** Appends the cells of some columns, in so many records. */
  void read(int records, Records list, int[] columns, boolean isTame, Cells[] into) {
    int[] order = order(columns);
    for (int first = 0; first < records; first += MAX_RECORDS) {
      list.place(first, Math.min(MAX_RECORDS, records - first));
      for (int i : order) {
        read(columns[i], into[i]);
        into[i].markTame(isTame ? size : 0);
      }
    }
  }

  private void read(int column, Cells into) {
    int first = into.extend(size);
    if (column < field && !hasFullRows) {
      start(size);
    }
    if (column < field || (field == 0 && isNearEnd(column))) {
      moveTo(column + 1);
      readBack(--field, into, first);
    } else {
      moveTo(column);
      readOn(field++, into, first);
    }
    options.applyNulls(into, first);
  }

  private void readOn(int field, Cells into, int first) {
    FieldReader fields = this.fields;
    long[] positions = this.positions;
    long[] ends = this.ends;
    for (int record = 0, size = this.size; record < size; record++) {
      positions[record] =
          fields.read(field, positions[record], ends[record], into, first + record) + 1;
    }
  }

  private void readBack(int field, Cells into, int first) {
    for (int record = 0, size = this.size; record < size; record++) {
      long end = positions[record] - 1;
      positions[record] = fields.startOf(field, starts[record], end);
      fields.decode(field, positions[record], end, into, first + record);
    }
  }

  /** Appends views of the bytes that hold some neighbouring columns. */
  void readRaw(int firstColumn, int lastColumn, Cells into) {
    int first = into.extend(size);
    long[] addresses = into.words();
    int[] lengths = into.lengths();
    moveTo(firstColumn);
    System.arraycopy(positions, 0, addresses, first, size);
    moveTo(lastColumn + 1);
    for (int record = 0; record < size; record++) {
      lengths[first + record] =
          (int) Math.max(0, positions[record] - 1 - addresses[first + record]);
    }
  }

  /** Goes to a field, or to where one after the last would start, by the shortest way. */
  private void moveTo(int target) {
    int last = syntax.fields();
    if (hasFullRows && last - target < Math.abs(target - field)) {
      for (int record = 0; record < size; record++) {
        positions[record] = ends[record] + 1;
      }
      field = last;
    }
    while (field < target) {
      skip(field++);
    }
    while (field > target) {
      stepBack(--field);
    }
  }

  private void skip(int field) {
    FieldReader fields = this.fields;
    long[] positions = this.positions;
    long[] ends = this.ends;
    for (int record = 0, size = this.size; record < size; record++) {
      positions[record] = fields.endOf(field, positions[record], ends[record]) + 1;
    }
  }

  private void stepBack(int field) {
    for (int record = 0; record < size; record++) {
      positions[record] = fields.startOf(field, starts[record], positions[record] - 1);
    }
  }
}
