package io.tabledelta.column;

import org.jspecify.annotations.Nullable;

/** One column of a batch as it is stored, where that lets it be compared without being decoded. */
public interface Undecoded {
  /**
   * Compares {@code count} rows with those of another column of the same type, and sets {@code
   * unlike[row + i]} for each that may differ. Returns false if it cannot tell.
   */
  boolean markUnlike(int row, Undecoded other, int otherRow, int count, boolean[] unlike);

  /**
   * Whether {@code count} rows are the very same stored rows as another column's, as where two
   * versions of a table share a file. Reads none of them.
   */
  default boolean isSame(int row, Undecoded other, int otherRow, int count) {
    return false;
  }

  /**
   * Where a small dictionary holds all the cells, NULL included, sets each row's position in it,
   * and returns it as a batch of one column. Null otherwise. The same object means the same
   * entries.
   */
  default @Nullable Batch readCodes(int[] codes) {
    return null;
  }

  /**
   * Where no more than {@code most} cells have a value, lists their rows and returns how many they
   * are. Otherwise, or if it cannot tell, -1.
   */
  default int listPresent(int most, int[] rows) {
    return -1;
  }

  /**
   * Where the cells are spelled from shorter bytes, a name for how: in two columns of one type and
   * one storage, equal bytes are equal cells. Null otherwise.
   */
  default @Nullable String storage() {
    return null;
  }

  /** Appends views of the bytes of {@code rows[from..to)}, if it has a {@link #storage}. */
  default void readBytes(int[] rows, int from, int to, Cells into) {
    throw new UnsupportedOperationException();
  }

  /** Turns bytes of its {@link #storage}, from {@code first} on, into cells. NULLs stay. */
  default void spell(Cells bytes, int first) {
    throw new UnsupportedOperationException();
  }
}
