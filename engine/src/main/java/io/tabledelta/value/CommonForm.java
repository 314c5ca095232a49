package io.tabledelta.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import java.time.ZoneId;

/**
 * The bytes that equal values have, whichever type or text held them: a tag, the digits or seconds,
 * and the scale or nanoseconds. No text starts with a tag, so a value never equals unread text.
 */
public final class CommonForm {
  public static final int LENGTH = 1 + Long.BYTES + Integer.BYTES;

  private static final int TAG = 0xF8;
  private static final int SKIPPED_TIME_TAG = 0xFE;
  private static final int WIDE_TAG = 0xFF;
  private static final byte NUMBER_TAG = (byte) (TAG + Scalar.Family.NUMBER.ordinal());

  private CommonForm() {}

  /**
   * Appends the form of a value, which it may alter, and may use {@link #LENGTH} bytes of space.
   */
  public static void add(Scalar value, ZoneId zone, long space, Cells into) {
    // A skipped time would be placed on the instant of a later one.
    int tag = value.isSkippedIn(zone) ? SKIPPED_TIME_TAG : TAG + value.family().ordinal();
    value.placeIn(zone);
    value.normalize();
    if (value.isWide()) {
      byte[] digits = (" " + value.toBigDecimal()).getBytes(UTF_8);
      digits[0] = (byte) WIDE_TAG;
      into.addCopy(digits, 0, digits.length);
    } else {
      Memory.putByte(space, (byte) tag);
      Memory.putLong(space + 1, Long.reverseBytes(value.unscaled() ^ Long.MIN_VALUE));
      Memory.putInt(space + 1 + Long.BYTES, Integer.reverseBytes(value.scale()));
      into.addView(space, LENGTH);
    }
  }

  public static boolean isWholeNumber(long address, int length) {
    return length == LENGTH
        && Memory.getByte(address) == NUMBER_TAG
        && Memory.getInt(address + 1 + Long.BYTES) == 0;
  }

  public static long wholeNumber(long address) {
    return Long.reverseBytes(Memory.getLong(address + 1)) ^ Long.MIN_VALUE;
  }
}
