package io.tabledelta.value;

import io.tabledelta.memory.Memory;

/** Reads decimal digits eight at a time. Where a byte is no digit, the result is below zero. */
public final class Digits {
  private static final long ZEROS = 0x3030_3030_3030_3030L;

  private Digits() {}

  /** The number that 1 to 18 digits spell. */
  public static long number(long address, int count) {
    return count <= Long.BYTES ? fewDigits(address, count) : manyDigits(address, count);
  }

  private static long manyDigits(long address, int count) {
    long high = number(address, count - Long.BYTES);
    long low = fewDigits(address + count - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  /** Joins neighbours into pairs, fours and then all. */
  private static long fewDigits(long address, int count) {
    long pairs = join((Memory.getPrefix(address, count) ^ ZEROS) << (Long.SIZE - 8 * count));
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return pairs < 0 ? -1 : (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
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
