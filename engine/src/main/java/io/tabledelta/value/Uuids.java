package io.tabledelta.value;

import io.tabledelta.memory.Memory;
import java.util.Locale;
import java.util.regex.Pattern;

/** A UUID equals its 16 bytes. Any other text only loses its capitals here. */
public final class Uuids {
  public static final int LENGTH = 36;

  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern BYTES =
      Pattern.compile(
          "[0\\\\]x(\\p{XDigit}{8})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{4})(\\p{XDigit}{12})");
  private static final int BYTES_LENGTH = 34;

  /** A bit of each byte that digits, dashes and small letters have, and capitals lack. */
  private static final long LOWER = 0x2020_2020_2020_2020L;

  private Uuids() {}

  /** A UUID, in braces or not, or 16 bytes in hexadecimal, as a UUID's cell spells it. */
  public static String asUuid(String text) {
    String bare =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    boolean isBytes = bare.length() == BYTES_LENGTH && BYTES.matcher(bare).matches();
    return (isBytes ? BYTES.matcher(bare).replaceFirst("$1-$2-$3-$4-$5") : bare)
        .toLowerCase(Locale.ROOT);
  }

  /**
   * Whether a text has a UUID's length, and no capitals or other bytes that folding would change.
   */
  public static boolean isUsual(long address, int length) {
    long usual = length == LENGTH ? LOWER : 0;
    for (int at = 0; at < LENGTH && usual != 0; at += Long.BYTES) {
      long word = Memory.getLong(address + Math.min(at, LENGTH - Long.BYTES));
      usual &= word & ~(word >>> 2);
    }
    return usual == LOWER
        && Memory.getByte(address) > ' '
        && Memory.getByte(address) != '{'
        && Memory.getByte(address + LENGTH - 1) > ' ';
  }

  /** Bytes in hexadecimal, or a UUID, as {@link Values#text} spells bytes. */
  public static String asBytes(String text) {
    if (text.indexOf('-') > 0 && UUID.matcher(asUuid(text)).matches()) {
      return "0x" + asUuid(text).replace("-", "");
    }
    return (text.startsWith("\\x") ? "0" + text.substring(1) : text).toLowerCase(Locale.ROOT);
  }
}
