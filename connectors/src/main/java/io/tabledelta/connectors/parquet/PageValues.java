package io.tabledelta.connectors.parquet;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import java.util.Arrays;

/**
 * The values of a page, without its NULLs, laid out so that any one is reached directly. No
 * processor could predict a NULL, so the loops fetch the first value in its place, and mask it.
 */
sealed interface PageValues {
  /**
   * Sets the cell {@code i + shift} to the value at {@code offset + positions[i]}, for each i in
   * {@code [from, to)}. With no offset, a position of -1 gives NULL. With no shift, {@code
   * positions} may be {@code lengths} itself.
   */
  void fetch(int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift);

  /** The values of a page that has only NULLs. */
  record None() implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      Arrays.fill(words, from + shift, to + shift, 0);
      Arrays.fill(lengths, from + shift, to + shift, Cells.NULL);
    }
  }

  /** Signed integers of up to 8 bytes. */
  record Words(long address, int width) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long stride = width;
      long first = address + stride * offset;
      int spare = Long.SIZE - Byte.SIZE * width;
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        long word = Memory.getLong(first + stride * (positions[i] & ~absent));
        words[i + shift] = (word << spare >> spare) & ~absent;
        lengths[i + shift] = absent;
      }
    }
  }

  record Bits(long address) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long bits = address;
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        int position = offset + (positions[i] & ~absent);
        words[i + shift] =
            (Memory.getByte(bits + (position >>> 3)) >> (position & 7)) & 1 & ~absent;
        lengths[i + shift] = absent;
      }
    }
  }

  record FixedBytes(long address, int width) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        words[i + shift] = (address + (long) width * (offset + positions[i])) & ~absent;
        lengths[i + shift] = width | absent;
      }
    }
  }

  /** Byte strings between 4-byte offsets into {@code data}, each after {@code gap} other bytes. */
  record Strings(long data, long offsets, int gap) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long first = offsets + 4L * offset;
      long bytes = data;
      int skipped = gap;
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        long startAndEnd = Memory.getLong(first + 4L * (positions[i] & ~absent));
        int start = (int) startAndEnd + skipped;
        words[i + shift] = (bytes + start) & ~absent;
        lengths[i + shift] = ((int) (startAndEnd >>> 32) - start) | absent;
      }
    }
  }

  /**
   * Unsigned indexes of up to 4 bytes. The dictionary is asked for each time, since it may have
   * been unloaded meanwhile.
   */
  record Indexed(long address, int width, Page dictionary) implements PageValues {

    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long entries = dictionary.decoded().entries();
      long stride = width;
      long first = address + stride * offset;
      long mask = (1L << (Byte.SIZE * width)) - 1;
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        long index = Memory.getLong(first + stride * (positions[i] & ~absent)) & mask;
        long entry = entries + DecodedPage.ENTRY_BYTES * index;
        words[i + shift] = Memory.getLong(entry) & ~absent;
        lengths[i + shift] = Memory.getInt(entry + Long.BYTES) | absent;
      }
    }
  }
}
