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
  private static final int UNKNOWN = -1;

  private DigitSums() {}

  /** Whether the sums tell anything. A date format may give digits any meaning. */
  public static boolean suit(Notation older, Notation newer) {
    return older.dateFormat() == null && newer.dateFormat() == null;
  }

  /** Whether a row's two texts are surely not one value. */
  public static boolean differ(Cells older, Cells newer, int row) {
    int left = sum(older.address(row), older.length(row));
    int right = left == UNKNOWN ? UNKNOWN : sum(newer.address(row), newer.length(row));
    return right != UNKNOWN && left != right;
  }

  /**
   * The sum modulo ten, to which a colon adds nothing. It is unknown where other characters may
   * weigh on the value, as in 1e3, 1 PM or an offset from UTC.
   */
  private static int sum(long address, int length) {
    long sum = 0;
    long weighty = 0;
    for (int at = 0; at < length; at += Long.BYTES) {
      long text = Memory.getPrefix(address + at, Math.min(Long.BYTES, length - at));
      if (at > 0) {
        text &= (text & ISO_GAP) == ISO_T ? ~ISO_GAP : -1;
        weighty |= text & (text >>> 3) & ~(text >>> 4) & ONES; // Plus and minus, among others.
      }
      weighty |= text & LETTERS;
      // Below the letters, this bit marks the digits and the colon. Their low halves are 0 to 10.
      long digits = text & (((text >>> 4) & ONES) * 0x0F);
      sum += (digits * ONES) >>> 56;
    }
    return weighty == 0 ? (int) sum % 10 : UNKNOWN;
  }
}
