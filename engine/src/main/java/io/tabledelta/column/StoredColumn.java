package io.tabledelta.column;

import io.tabledelta.memory.Memory;
import java.util.Arrays;

/**
 * The addresses of one off-heap column in Arrow's layout.
 *
 * @param width how many whole bytes each row has in {@code values}
 * @param validity a bit for each row, set where it is not NULL; 0 if no row is NULL
 * @param values the values, or for {@link Shape#BYTES} the offsets into {@code data}
 */
public record StoredColumn(
    Shape shape, int width, long validity, long values, long data, long dataSize) {
  /** How values lie in memory. */
  public enum Shape {
    BITS,
    INT,
    LONG,
    FIXED_BYTES,
    BYTES
  }

  public static StoredColumn ofBits(long validity, long bits) {
    return new StoredColumn(Shape.BITS, 0, validity, bits, 0, 0);
  }

  /** Integers of four or eight bytes. */
  public static StoredColumn ofWords(int width, long validity, long values) {
    return new StoredColumn(
        width == Long.BYTES ? Shape.LONG : Shape.INT, width, validity, values, 0, 0);
  }

  public static StoredColumn ofFixedBytes(int width, long validity, long values) {
    return new StoredColumn(Shape.FIXED_BYTES, width, validity, values, 0, 0);
  }

  public static StoredColumn ofBytes(long validity, long offsets, long data, long dataSize) {
    return new StoredColumn(Shape.BYTES, Integer.BYTES, validity, offsets, data, dataSize);
  }

  /** Appends the cells at {@code offset + rows[from..to)}. */
  public void read(int offset, int[] rows, int from, int to, Cells into) {
    int shift = into.extend(to - from) - from;
    long[] words = into.words();
    int[] lengths = into.lengths();
    long first = values + (long) width * offset;
    switch (shape) {
      case BITS -> readBits(offset, rows, from, to, words, shift);
      case INT -> readInts(first, rows, from, to, words, shift);
      case LONG -> readLongs(first, rows, from, to, words, shift);
      case FIXED_BYTES -> readAddresses(first, rows, from, to, words, shift);
      case BYTES -> readViews(first, rows, from, to, words, lengths, shift);
    }
    if (shape != Shape.BYTES) {
      Arrays.fill(lengths, from + shift, to + shift, shape == Shape.FIXED_BYTES ? width : 0);
    }
    if (validity != 0) {
      readNulls(offset, rows, from, to, words, lengths, shift);
    }
  }

  /** Reads where a row's value lies, to have it in the cache. */
  public long touch(int row) {
    long sum = validity == 0 ? 0 : bit(validity, row);
    if (shape == Shape.BYTES) {
      int start = Memory.getInt(values + 4L * row);
      return start >= 0 && start < dataSize ? sum + Memory.getByte(data + start) : sum;
    }
    return sum
        + (shape == Shape.BITS ? bit(values, row) : Memory.getByte(values + (long) width * row));
  }

  /** One of the bits that start at an address. */
  public static int bit(long bits, int row) {
    return Memory.getByte(bits + (row >>> 3)) >>> (row & 7) & 1;
  }

  private void readBits(int offset, int[] rows, int from, int to, long[] words, int shift) {
    for (int i = from; i < to; i++) {
      words[i + shift] = bit(values, offset + rows[i]);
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

  private void readAddresses(long first, int[] rows, int from, int to, long[] words, int shift) {
    for (int i = from; i < to; i++) {
      words[i + shift] = first + (long) width * rows[i];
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
      int present = -bit(validity, offset + rows[i]);
      words[i + shift] &= present;
      lengths[i + shift] |= ~present;
    }
  }
}
