package io.tabledelta.column;

import io.tabledelta.memory.Memory;
import java.util.Arrays;

/**
 * The addresses of one off-heap column in Arrow's layout.
 *
 * @param validity a bit for each row, set where it is not NULL; 0 if no row is NULL
 * @param values the values, or for {@link Shape#BYTES} the 4-byte offsets into {@code data}
 */
public record StoredColumn(Shape shape, long validity, long values, long data) {
  /** How values lie in memory. */
  public enum Shape {
    INT,
    LONG,
    BYTES
  }

  /** Appends the cells at {@code offset + rows[from..to)}. */
  public void read(int offset, int[] rows, int from, int to, Cells into) {
    int shift = into.extend(to - from) - from;
    long[] words = into.words();
    int[] lengths = into.lengths();
    switch (shape) {
      case INT -> readInts(values + 4L * offset, rows, from, to, words, shift);
      case LONG -> readLongs(values + 8L * offset, rows, from, to, words, shift);
      case BYTES -> readViews(values + 4L * offset, rows, from, to, words, lengths, shift);
    }
    if (shape != Shape.BYTES) {
      Arrays.fill(lengths, from + shift, to + shift, 0);
    }
    if (validity != 0) {
      readNulls(offset, rows, from, to, words, lengths, shift);
    }
  }

  private static void readInts(long first, int[] rows, int from, int to, long[] words, int shift) {
    for (int i = from; i < to; i++) {
      words[i + shift] = Memory.getInt(first + 4L * rows[i]);
    }
  }

  private static void readLongs(long first, int[] rows, int from, int to, long[] words, int shift) {
    for (int i = from; i < to; i++) {
      words[i + shift] = Memory.getLong(first + 8L * rows[i]);
    }
  }

  private void readViews(
      long first, int[] rows, int from, int to, long[] words, int[] lengths, int shift) {
    for (int i = from; i < to; i++) {
      long startAndEnd = Memory.getLong(first + 4L * rows[i]);
      words[i + shift] = data + (int) startAndEnd;
      lengths[i + shift] = (int) (startAndEnd >>> 32) - (int) startAndEnd;
    }
  }

  private void readNulls(
      int offset, int[] rows, int from, int to, long[] words, int[] lengths, int shift) {
    for (int i = from; i < to; i++) {
      int row = offset + rows[i];
      int present = -((Memory.getByte(validity + (row >>> 3)) >>> (row & 7)) & 1);
      words[i + shift] &= present;
      lengths[i + shift] |= ~present;
    }
  }
}
