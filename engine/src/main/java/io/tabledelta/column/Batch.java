package io.tabledelta.column;

import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Up to {@link #MAX_ROWS} rows, stored in whatever form suits their source and decoded on request.
 * The engine keeps a batch for as long as it needs any row of it, and reads it from many threads. A
 * batch is valid until it or its reader is closed, and so, unless it is {@linkplain #release
 * released}, are the views it gave out.
 */
public interface Batch extends AutoCloseable {
  int ROW_BITS = 12;
  int MAX_ROWS = 1 << ROW_BITS;

  int size();

  /**
   * Appends to {@code into[i]} the cells of {@code columns[i]} in the rows {@code rows[from..to)}.
   * Columns and rows come in any order, and may repeat.
   */
  void read(int[] columns, int[] rows, int from, int to, Cells[] into);

  /** Appends the cells of every row. */
  default void read(int[] columns, Cells[] into) {
    read(columns, EveryRow.ROWS, 0, size(), into);
  }

  /**
   * Appends, for every row, a view of the undecoded bytes that hold the columns from {@code first}
   * through {@code last}. Called only if the reader has a raw layout.
   */
  default void readRaw(int first, int last, Cells into) {
    throw new UnsupportedOperationException();
  }

  /** A column as it is stored; null if it must be decoded to be compared. */
  default @Nullable Undecoded undecoded(int column) {
    return null;
  }

  /** Appends a view of a row's undecoded bytes. Called only if the reader can compare those. */
  default void addRecord(int row, Cells into) {
    throw new UnsupportedOperationException();
  }

  /** Reads a little of a row that will soon be needed, and returns any sum of what it read. */
  default long touch(int row) {
    return 0;
  }

  /** As {@link #touch}, but reads only what tells where the row lies. */
  default long touchPlace(int row) {
    return 0;
  }

  /** Where a person finds the row, such as "line 12"; null if its number in the table will do. */
  default @Nullable String locate(int row) {
    return null;
  }

  /** By row, why the source itself calls some rows bad. A merge stops at them, or rejects them. */
  default Map<Integer, String> faults() {
    return Map.of();
  }

  /**
   * Says that no thread is reading the batch or has a use for its views, and that it will hardly be
   * read again. It may drop what it decoded, but must stay readable.
   */
  default void release() {}

  /** Frees the batch early. */
  @Override
  default void close() {}

  /** The selection 0, 1, 2 and so on. */
  final class EveryRow {
    public static final int[] ROWS = IntStream.range(0, MAX_ROWS).toArray();

    private EveryRow() {}
  }
}
