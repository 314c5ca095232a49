package io.tabledelta.connectors.parquet;

import io.tabledelta.memory.Memory;

/**
 * The values of a page, without its NULLs, laid out so that any one is reached directly. The
 * position after the last may be fetched too, and gives nonsense.
 */
sealed interface PageValues {
  /**
   * Sets the cell {@code i + shift} to the value at {@code offset + positions[i]}, for each i in
   * {@code [from, to)}. With no shift, {@code positions} may be {@code lengths} itself.
   */
  void fetch(int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift);

  /** The values of a page that has only NULLs. */
  record None() implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {}
  }

  record Longs(long address) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long first = address + 8L * offset;
      for (int i = from; i < to; i++) {
        words[i + shift] = Memory.getLong(first + 8L * positions[i]);
        lengths[i + shift] = 0;
      }
    }
  }

  /** Integers of up to 4 bytes. */
  record Ints(long address, int width) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      unpack(offset, positions, from, to, lengths, shift);
      for (int i = from + shift; i < to + shift; i++) {
        words[i] = lengths[i];
        lengths[i] = 0;
      }
    }

    void unpack(int offset, int[] positions, int from, int to, int[] into, int shift) {
      long stride = width;
      long first = address + stride * offset;
      int mask = -1 >>> (Integer.SIZE - 8 * width);
      for (int i = from; i < to; i++) {
        into[i + shift] = Memory.getInt(first + stride * positions[i]) & mask;
      }
    }
  }

  record Bits(long address) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      long bits = address;
      for (int i = from; i < to; i++) {
        int position = offset + positions[i];
        words[i + shift] = (Memory.getByte(bits + (position >>> 3)) >> (position & 7)) & 1;
        lengths[i + shift] = 0;
      }
    }
  }

  record FixedBytes(long address, int width) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      for (int i = from; i < to; i++) {
        words[i + shift] = address + (long) width * (offset + positions[i]);
        lengths[i + shift] = width;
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
        long startAndEnd = Memory.getLong(first + 4L * positions[i]);
        int start = (int) startAndEnd + skipped;
        words[i + shift] = bytes + start;
        lengths[i + shift] = (int) (startAndEnd >>> 32) - start;
      }
    }
  }

  /** The index after the last must be a valid one. */
  record Indexed(Ints indexes, PageValues dictionary) implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      indexes.unpack(offset, positions, from, to, lengths, shift);
      dictionary.fetch(0, lengths, from + shift, to + shift, words, lengths, 0);
    }
  }
}
