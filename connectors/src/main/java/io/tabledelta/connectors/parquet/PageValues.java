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

  /** What fetching this position would read first; 0 if nothing. */
  long addressOf(int position);

  /** Where the value at this position goes on, apart from its {@link #addressOf address}, or 0. */
  default long referentOf(int position) {
    return 0;
  }

  /** Whether values of one type are laid out alike here and there. */
  default boolean isLike(PageValues other) {
    return getClass() == other.getClass();
  }

  /** How many of {@code count} values come before the first that differs in like {@code other}. */
  int countAlike(int position, PageValues other, int otherPosition, int count);

  /** The values of a page that has only NULLs. */
  record None() implements PageValues {
    @Override
    public void fetch(
        int offset, int[] positions, int from, int to, long[] words, int[] lengths, int shift) {
      Arrays.fill(words, from + shift, to + shift, 0);
      Arrays.fill(lengths, from + shift, to + shift, Cells.NULL);
    }

    @Override
    public long addressOf(int position) {
      return 0;
    }

    @Override
    public int countAlike(int position, PageValues other, int otherPosition, int count) {
      return count;
    }
  }

  /** Values of one width, side by side. */
  sealed interface Fixed extends PageValues {
    long address();

    int width();

    @Override
    default long addressOf(int position) {
      return address() + (long) width() * position;
    }

    @Override
    default int countAlike(int position, PageValues other, int otherPosition, int count) {
      long size = (long) width() * count;
      return (int) (mismatch(addressOf(position), other.addressOf(otherPosition), size) / width());
    }
  }

  /** Signed integers of up to 8 bytes. */
  record Words(long address, int width) implements Fixed {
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

    @Override
    public long addressOf(int position) {
      return address + (position >>> 3);
    }

    @Override
    public int countAlike(int position, PageValues other, int otherPosition, int count) {
      Bits theirs = (Bits) other;
      for (int done = 0; done < count; done += Integer.SIZE) {
        int difference = bits(position + done) ^ theirs.bits(otherPosition + done);
        if (difference != 0) {
          return Math.min(count, done + Integer.numberOfTrailingZeros(difference));
        }
      }
      return count;
    }

    private int bits(int position) {
      return (int) (Memory.getLong(addressOf(position)) >>> (position & 7));
    }
  }

  record FixedBytes(long address, int width) implements Fixed {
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

    @Override
    public long addressOf(int position) {
      return offsets + 4L * position;
    }

    @Override
    public int countAlike(int position, PageValues other, int otherPosition, int count) {
      Strings theirs = (Strings) other;
      int start = offset(position);
      int otherStart = theirs.offset(otherPosition);
      int size = offset(position + count) - start;
      long alike =
          mismatch(
              data + start,
              theirs.data + otherStart,
              Math.min(size, theirs.offset(otherPosition + count) - otherStart));
      if (alike == size && gap > 0) {
        return count; // The gaps hold the lengths.
      }
      int done = 0;
      for (; done < count; done++) {
        int end = offset(position + done + 1) - start;
        if (end > alike || end != theirs.offset(otherPosition + done + 1) - otherStart) {
          break;
        }
      }
      return done;
    }

    @Override
    public long referentOf(int position) {
      return data + offset(position) + gap;
    }

    @Override
    public boolean isLike(PageValues other) {
      return other instanceof Strings strings && strings.gap == gap;
    }

    private int offset(int position) {
      return Memory.getInt(addressOf(position));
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
      Dictionary entries = dictionary.decoded().dictionary();
      for (int i = from; i < to; i++) {
        int absent = positions[i] >> 31;
        long index = index(offset + (positions[i] & ~absent));
        words[i + shift] = entries.word(index) & ~absent;
        lengths[i + shift] = entries.length(index) | absent;
      }
    }

    @Override
    public long addressOf(int position) {
      return address + (long) width * position;
    }

    @Override
    public int countAlike(int position, PageValues other, int otherPosition, int count) {
      Indexed theirs = (Indexed) other;
      Dictionary entries = dictionary.decoded().dictionary();
      Dictionary otherEntries = theirs.dictionary.decoded().dictionary();
      for (int done = 0; ; done++) {
        done +=
            countTwins(
                position + done, entries, theirs, otherPosition + done, otherEntries, count - done);
        if (done == count
            || !entries.compare(
                index(position + done), otherEntries, theirs.index(otherPosition + done))) {
          return done;
        }
      }
    }

    @Override
    public long referentOf(int position) {
      DecodedPage entries = dictionary.ifDecoded();
      return entries == null ? 0 : entries.dictionary().addressOf(index(position));
    }

    private int countTwins(
        int position,
        Dictionary entries,
        Indexed other,
        int otherPosition,
        Dictionary otherEntries,
        int count) {
      int done = 0;
      while (done < count
          && entries.isTwin(
              index(position + done), otherEntries, other.index(otherPosition + done))) {
        done++;
      }
      return done;
    }

    /** The position after the last gives nonsense. */
    long index(int position) {
      return Memory.getLong(addressOf(position)) & ~(-1L << (Byte.SIZE * width));
    }
  }

  /** How many of {@code size} bytes come before the first that differs. */
  private static long mismatch(long left, long right, long size) {
    for (long at = 0; at < size; at += Long.BYTES) {
      long difference = Memory.getLong(left + at) ^ Memory.getLong(right + at);
      if (difference != 0) {
        return Math.min(size, at + (Long.numberOfTrailingZeros(difference) >>> 3));
      }
    }
    return size;
  }
}
