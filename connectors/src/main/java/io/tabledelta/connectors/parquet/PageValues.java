package io.tabledelta.connectors.parquet;

import io.tabledelta.memory.Memory;

/** The values of a page, without its NULLs, laid out so that any one is reached directly. */
sealed interface PageValues {
  /**
   * Replaces positions with the values at them. On entry a word is a position and its length 0, or
   * the cell is NULL. The loops have no branch: a NULL reads position 0, and masks it with its
   * length of -1.
   */
  void fetch(long[] words, int[] lengths, int from, int to);

  /** The values of a page that has only NULLs. */
  record None() implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {}
  }

  record Longs(long address) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      for (int i = from; i < to; i++) {
        words[i] = Memory.getLong(address + 8 * words[i]) & ~lengths[i];
      }
    }
  }

  /** Integers of up to 4 bytes: signed if the mask is -1. */
  record Ints(long address, int width, long mask) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      for (int i = from; i < to; i++) {
        words[i] = Memory.getInt(address + width * words[i]) & mask & ~lengths[i];
      }
    }
  }

  record Bits(long address) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      for (int i = from; i < to; i++) {
        words[i] = (Memory.getByte(address + (words[i] >>> 3)) >> (words[i] & 7)) & 1 & ~lengths[i];
      }
    }
  }

  record FixedBytes(long address, int width) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      for (int i = from; i < to; i++) {
        words[i] = (address + width * words[i]) & ~lengths[i];
        lengths[i] |= width;
      }
    }
  }

  /** Byte strings between 4-byte offsets into {@code data}, each after {@code gap} other bytes. */
  record Strings(long data, long offsets, int gap) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      for (int i = from; i < to; i++) {
        long startAndEnd = Memory.getLong(offsets + 4 * words[i]);
        int start = (int) startAndEnd + gap;
        words[i] = (data + start) & ~lengths[i];
        lengths[i] |= (int) (startAndEnd >>> 32) - start;
      }
    }
  }

  record Indexed(PageValues indexes, PageValues dictionary) implements PageValues {
    @Override
    public void fetch(long[] words, int[] lengths, int from, int to) {
      indexes.fetch(words, lengths, from, to);
      dictionary.fetch(words, lengths, from, to);
    }
  }
}
