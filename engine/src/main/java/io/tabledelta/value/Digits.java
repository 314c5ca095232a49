package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Memory;

/** Reads and writes decimal digits eight at a time. A byte that is no digit reads as below zero. */
public final class Digits {
  /** The bytes that writing a long may touch. */
  public static final int ROOM = 20;

  private static final long ZEROS = 0x3030_3030_3030_3030L;

  private Digits() {}

  /** The number that 1 to 18 digits spell. */
  public static long number(long address, int count) {
    return count <= Long.BYTES ? fewDigits(address, count) : manyDigits(address, count);
  }

  private static long manyDigits(long address, int count) {
    int rest = count - Long.BYTES;
    long high = rest <= Long.BYTES ? fewDigits(address, rest) : manyDigits(address, rest);
    long low = fewDigits(address + count - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  /** Joins neighbours into pairs, fours and then all. */
  private static long fewDigits(long address, int count) {
    long pairs = join((Memory.getPrefix(address, count) ^ ZEROS) << (Long.SIZE - 8 * count));
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return pairs < 0 ? -1 : (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
  }

  /** How many digits a number has. */
  private static int count(long signed) {
    long number = Math.abs(Math.max(signed, -Long.MAX_VALUE));
    int least = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12; // Times log 2.
    return least + (int) ((Scalar.powerOfTen(least) - 1 - (number | 1)) >>> 63);
  }

  /**
   * Sets a cell to the text of a number with {@code scale} decimals, and then more {@code zeros}.
   */
  public static void spell(long unscaled, int scale, int zeros, Cells into, int row) {
    int room = scale + zeros + 32;
    long end = into.space(room) + room;
    long start = writeBefore(unscaled, scale, writeBefore(0, zeros, end));
    if (start < end) {
      Memory.putByte(--start, (byte) '.');
    }
    long whole = scale > ColumnType.WORD_DIGITS ? 0 : unscaled / Scalar.powerOfTen(scale);
    start = writeBefore(whole, Math.max(count(unscaled) - scale, 1), start);
    if (unscaled < 0) {
      Memory.putByte(--start, (byte) '-');
    }
    into.set(row, start, (int) (end - start));
  }

  /**
   * Writes a number's last digits so that they end at an address, and returns their start. It may
   * overwrite seven bytes before that.
   */
  private static long writeBefore(long number, int count, long end) {
    long rest = number;
    for (long at = end; at > end - count; at -= Long.BYTES, rest /= 100_000_000) {
      Memory.putLong(at - Long.BYTES, split(Math.abs(rest % 100_000_000)));
    }
    return end - count;
  }

  /** Writes a number into {@link #ROOM} bytes of an array, and returns where it ends. */
  public static int write(long number, byte[] into, int at) {
    return number >= 0 && number < 100_000_000
        ? writeFew(number, into, at)
        : writeMany(number, into, at);
  }

  private static int writeFew(long number, byte[] into, int at) {
    long digits = split(number);
    int unused = Long.numberOfTrailingZeros((digits ^ ZEROS) | 1L << 56) & -Byte.SIZE;
    Memory.putLong(into, at, digits >>> unused);
    return at + Long.BYTES - (unused >>> 3);
  }

  private static int writeMany(long number, byte[] into, int at) {
    long high = number / 100_000_000;
    if (high == 0) {
      into[at] = '-';
      return writeFew(-number, into, at + 1);
    }
    int end = write(high, into, at);
    Memory.putLong(into, end, split(Math.abs(number % 100_000_000)));
    return end + Long.BYTES;
  }

  /** Splits eight digits into fours, pairs and then single ones. Each product divides. */
  private static long split(long number) {
    long fours = number / 10_000 | (number % 10_000) << 32;
    long hundreds = ((fours * 10_486) >>> 20) & 0x0000_007F_0000_007FL;
    long pairs = hundreds | (fours - hundreds * 100) << 16;
    long tens = ((pairs * 103) >>> 10) & 0x000F_000F_000F_000FL;
    return (tens | (pairs - tens * 10) << 8) + ZEROS;
  }

  /** The four numbers that a word's digits spell two by two. */
  static long pairs(long text) {
    return join(text ^ ZEROS);
  }

  static int pair(long pairs, int position) {
    return (int) (pairs >>> (16 * position)) & 0xFF;
  }

  private static long join(long digits) {
    return ((digits | (digits + 0x0606_0606_0606_0606L)) & 0xF0F0_F0F0_F0F0_F0F0L) != 0
        ? -1
        : (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
  }
}
