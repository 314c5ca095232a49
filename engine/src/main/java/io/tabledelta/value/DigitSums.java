package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/**
 * Tells most unequal values apart without parsing them. The spellings of a number, date or time
 * differ in marks, zeros and order, so their digits have one sum in every reading.
 */
public final class DigitSums {
  private static final long ONES = 0x0101_0101_0101_0101L;

  /** One of these bits is set in each letter, and in each byte beyond ASCII. */
  private static final long LETTERS = 0xC0C0_C0C0_C0C0_C0C0L;

  /** Where the second word of 2024-01-31T09:30 has its T. */
  private static final long ISO_GAP = 0xFF << 16;

  private static final long ISO_T = 'T' << 16;
  private static final int LONGEST_EXPONENT = "e123".length();
  private static final int UNKNOWN = -1;

  private DigitSums() {}

  /** Whether the sums tell anything. A date format may give digits any meaning. */
  public static boolean suit(Notation older, Notation newer) {
    return older.dateFormat() == null && newer.dateFormat() == null;
  }

  /** Whether a row's two texts are surely not one value. */
  public static boolean differ(Cells older, Cells newer, int row) {
    long left = older.address(row);
    long right = newer.address(row);
    int leftSum = sum(left, older.length(row));
    int rightSum = leftSum == UNKNOWN ? UNKNOWN : sum(right, newer.length(row));
    return rightSum != UNKNOWN
        ? leftSum != rightSum
        : differBeforeEnds(left, older.length(row), right, newer.length(row));
  }

  /** An exponent only moves the point, and one PM or offset from UTC moves both values alike. */
  private static boolean differBeforeEnds(long left, int leftLength, long right, int rightLength) {
    int leftEnd = beforeExponent(left, leftLength);
    int rightEnd = beforeExponent(right, rightLength);
    if (leftEnd == leftLength && rightEnd == rightLength && leftEnd == rightEnd) {
      while (leftEnd > 0
          && Memory.getByte(left + leftEnd - 1) == Memory.getByte(right + leftEnd - 1)) {
        leftEnd--;
      }
      rightEnd = leftEnd;
    }
    int leftSum = sum(left, leftEnd);
    int rightSum = sum(right, rightEnd);
    return leftSum != UNKNOWN && rightSum != UNKNOWN && leftSum != rightSum;
  }

  /** The length of a text without an end such as e-07. */
  private static int beforeExponent(long address, int length) {
    int at = length - 1;
    while (at > 0
        && at > length - LONGEST_EXPONENT
        && Cursor.isDigit(Memory.getByte(address + at))) {
      at--;
    }
    if (at > 0 && (Memory.getByte(address + at) == '-' || Memory.getByte(address + at) == '+')) {
      at--;
    }
    boolean isExponent =
        at > 0
            && (Memory.getByte(address + at) | 0x20) == 'e'
            && Cursor.isDigit(Memory.getByte(address + at - 1));
    return isExponent ? at : length;
  }

  /** It is unknown where other characters may weigh on the value, as in 1e3 or 1 PM. */
  private static int sum(long address, int length) {
    int sum = 0;
    long weighty = 0;
    for (int at = 0; at < length; at += Memory.BLOCK) {
      int inFirst = Math.min(Long.BYTES, length - at);
      long first = Memory.getPrefix(address + at, inFirst);
      long second =
          Memory.getPrefix(address + at + inFirst, Math.min(Long.BYTES, length - at - inFirst));
      second &= (second & ISO_GAP) == ISO_T ? ~ISO_GAP : -1;
      weighty |= ((first | second) & LETTERS) | signs(second) | (at > 0 ? signs(first) : 0);
      sum += sum(first) + sum(second);
    }
    return weighty == 0 ? sum : UNKNOWN;
  }

  /** Plus and minus, among others. Past a date's own, they may start an offset from UTC. */
  private static long signs(long text) {
    return text & (text >>> 3) & ~(text >>> 4) & ONES;
  }

  /** Greater digits weigh more than their values, so that sums seldom agree by chance. */
  private static int sum(long text) {
    // Below the letters, the first bit marks the digits and the colon, and the others the colon.
    long digits = text & (((text >>> 4) & ~((text >>> 3) & (text >>> 1)) & ONES) * 0x0F);
    return (int) (((digits + 7 * ((digits >>> 2) & (3 * ONES))) * ONES) >>> 56);
  }
}
