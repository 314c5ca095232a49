package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Memory;

/** Decodes levels and dictionary indexes: small integers in repeated and bit-packed runs. */
final class Runs {
  private final Bytes in;
  private final int bits;
  private int length;
  private int repeated;

  /** The address of the current run's bits, or 0 if it repeats one value. */
  private long packed;

  Runs(Bytes in, int bits) {
    MalformedException.require(bits <= Integer.SIZE, "a page has an impossible bit width");
    this.in = in;
    this.bits = bits;
  }

  /** Moves to the next run, of which at most {@code wanted} values count. */
  private void next(int wanted) {
    long header = in.varint() & 0xFFFF_FFFFL;
    if ((header & 1) == 0) {
      length = (int) Math.min(header >>> 1, wanted);
      int bytes = (bits + 7) / 8;
      repeated = (int) (Memory.getLong(in.take(bytes)) & ((1L << bits) - 1));
      packed = 0;
    } else {
      length = (int) Math.min((header >>> 1) * 8, wanted);
      packed = in.take(((long) length * bits + 7) / 8);
    }
  }

  /** The bytes that {@link #unpack} gives each value. */
  int width() {
    return Math.max(1, (bits + 7) / 8);
  }

  /** Writes {@code count} values, all of which must be below {@code limit}. */
  void unpack(int count, int limit, long to) {
    int width = width();
    long faults = 0;
    for (int done = 0; done < count; done += length) {
      next(count - done);
      long address = to + (long) width * done;
      faults |=
          packed == 0
              ? repeat(repeated, length, limit, address, width)
              : unpackRun(limit, address, width);
    }
    MalformedException.require(faults >= 0, "an index or level is out of range");
  }

  // These may write an int for each value, and the next value overwrites what is too much. They
  // return a negative number if a value is out of range.

  private static long repeat(int value, int count, int limit, long to, int width) {
    for (int i = 0; i < count; i++, to += width) {
      Memory.putInt(to, value);
    }
    return count == 0 ? 0 : limit - 1L - Integer.toUnsignedLong(value);
  }

  private long unpackRun(int limit, long to, int width) {
    int grouped = width <= Short.BYTES ? length & -8 : 0;
    return unpackGroups(packed, bits, grouped, limit, to, width)
        | unpackEach(
            packed + (long) grouped / 8 * bits,
            bits,
            length - grouped,
            limit,
            to + (long) width * grouped,
            width);
  }

  /**
   * Spreads a word's worth of values at once, by moving halves apart, then quarters and eighths.
   */
  private static long unpackGroups(long from, int bits, int count, int limit, long to, int width) {
    int step = Long.BYTES / width * bits;
    long halves = (1L << (step / 2)) - 1;
    long quarters = ((1L << (step / 4)) - 1) * 0x1_0000_0001L;
    long eighths = ((1L << (step / 8)) - 1) * 0x1_0001_0001_0001L;
    // With room between them, values overflow their lanes on adding this if they reach the limit.
    int lane = Byte.SIZE * width;
    long everyOther = width == 1 ? 0x1_0001_0001_0001L : 0x1_0000_0001L;
    long lanes = everyOther * ((1L << lane) - 1);
    long headroom = everyOther * Math.max(0, (1L << lane) - limit);
    long sums = 0;
    for (long bit = 0, end = to + (long) width * count; to < end; to += Long.BYTES, bit += step) {
      long word = Memory.getLong(from + (bit >>> 3)) >>> (bit & 7);
      word = (word & halves) | ((word >>> (step / 2)) & halves) << 32;
      word = (word & quarters) | ((word >>> (step / 4)) & quarters) << 16;
      if (width == 1) {
        word = (word & eighths) | ((word >>> bits) & eighths) << 8;
      }
      sums |= ((word & lanes) + headroom) | (((word >>> lane) & lanes) + headroom);
      Memory.putLong(to, word);
    }
    return (sums & ~lanes) == 0 ? 0 : -1;
  }

  private static long unpackEach(long from, int bits, int count, int limit, long to, int width) {
    long mask = (1L << bits) - 1;
    long faults = 0;
    for (long bit = 0, end = to + (long) width * count; to < end; to += width, bit += bits) {
      long value = (Memory.getLong(from + (bit >>> 3)) >>> (bit & 7)) & mask;
      faults |= limit - 1L - value;
      Memory.putInt(to, (int) value);
    }
    return faults;
  }

  /** Decodes the 1-bit levels of a flat column. */
  Presence presence(int count) {
    next(count);
    if (length == count && packed == 0 && repeated == 1) {
      return Presence.ALL;
    }
    long[] words = new long[count / Integer.SIZE + 2];
    for (int done = 0; ; next(count - done)) {
      if (packed != 0 || repeated == 1) {
        mark(words, done);
      }
      done += length;
      if (done == count) {
        break;
      }
    }
    return Presence.of(words, count);
  }

  private void mark(long[] words, int first) {
    for (int i = 0; i < length; i += Integer.SIZE) {
      long mask = (1L << Math.min(Integer.SIZE, length - i)) - 1;
      long run = ((packed == 0 ? -1 : Memory.getInt(packed + i / 8)) & mask) << (first & 31);
      words[(first + i) >>> 5] |= run & 0xFFFF_FFFFL;
      words[((first + i) >>> 5) + 1] |= run >>> Integer.SIZE;
    }
  }
}
