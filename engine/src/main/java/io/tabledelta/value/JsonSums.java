package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import java.util.SplittableRandom;

/**
 * Tells most unequal JSON texts apart without parsing them. The spellings of a value differ in
 * order, white space, and the zeros, points and signs of numbers, so their other bytes have one
 * sum, also if a digit is weighted by those before it.
 */
public final class JsonSums {
  private static final long UNKNOWN = -1;
  private static final int[] WEIGHTS = new SplittableRandom(0).ints(256, 0, 1 << 30).toArray();

  static {
    " \t\r\n0.-".chars().forEach(free -> WEIGHTS[free] = 0);
  }

  private JsonSums() {}

  /** Whether a row's two texts surely have different {@linkplain Json#canonical spellings}. */
  public static boolean differ(Cells older, Cells newer, int row) {
    long left = sum(older.address(row), older.length(row));
    long right = left == UNKNOWN ? UNKNOWN : sum(newer.address(row), newer.length(row));
    return right != UNKNOWN && left != right;
  }

  /** It is unknown where an escape or an exponent may stand for other bytes. */
  private static long sum(long address, int length) {
    long sum = 0;
    long number = 0;
    boolean isQuoted = false;
    for (int at = 0, previous = 0; at < length; at++) {
      int unit = Memory.getByte(address + at) & 0xFF;
      if (unit == '\\' || ((unit | 0x20) == 'e' && !isQuoted && Cursor.isDigit(previous))) {
        return UNKNOWN;
      }
      isQuoted ^= unit == '"';
      number = Cursor.isDigit(unit) ? number * 10 + unit - '0' : unit == '.' ? number : 0;
      sum += WEIGHTS[unit] * (number + 1);
      previous = unit;
    }
    return sum;
  }
}
