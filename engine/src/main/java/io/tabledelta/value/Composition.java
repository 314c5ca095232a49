package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import java.text.Normalizer;
import java.text.Normalizer.Form;

/** Composes accents (Unicode's NFC), and tells from its bytes that most text has no need of it. */
public final class Composition {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  /** The first byte of U+0300, the first character that composing can touch. */
  private static final int FIRST_ACCENT = 0xCC;

  /**
   * For each character that was met, twice the sum of the code points that it decomposes into, plus
   * one if composing can touch it. Threads that race here write the same value.
   */
  private static final int[] TRAITS = new int[0x2_0000];

  private Composition() {}

  public static String apply(String text) {
    return Normalizer.normalize(text, Form.NFC);
  }

  /** Whether the first byte of a character proves that composing leaves it alone. */
  public static boolean isStable(byte first) {
    return (first & 0xFF) < FIRST_ACCENT;
  }

  /** Whether composing could change the text. */
  public static boolean mayChange(long address, int length) {
    if (Memory.isAscii(address, length)) {
      return false;
    }
    long end = address + length;
    for (long at = address; at < end; at += Long.BYTES) {
      long word = Memory.getPrefix(at, (int) Math.min(Long.BYTES, end - at));
      for (long firsts = word & word << 1 & HIGH_BITS; firsts != 0; firsts &= firsts - 1) {
        long first = at + (Long.numberOfTrailingZeros(firsts) >>> 3);
        if (!isStable(Memory.getByte(first)) && (traits(first, end) & 1) != 0) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether a row's two texts surely differ once composed. Equal ones decompose into the same
   * characters, which have one sum.
   */
  public static boolean differ(Cells older, Cells newer, int row) {
    return sum(older.address(row), older.length(row)) != sum(newer.address(row), newer.length(row));
  }

  private static int sum(long address, int length) {
    int sum = 0;
    for (long at = address, end = address + length; at < end; ) {
      byte first = Memory.getByte(at);
      sum += first >= 0 ? first : traits(at, end) >>> 1;
      at += Math.max(1, leadingOnes(first));
    }
    return sum;
  }

  /** Of the first byte of a character beyond ASCII, this is how many bytes it has. */
  private static int leadingOnes(byte first) {
    return Integer.numberOfLeadingZeros(~(first << 24));
  }

  private static int traits(long address, long end) {
    int bytes = (int) Memory.getPrefix(address, (int) Math.min(Integer.BYTES, end - address));
    int length = Math.min(leadingOnes((byte) bytes), Integer.BYTES);
    int bits =
        (bytes & (0x7F >> length)) << 18
            | (bytes >> 8 & 0x3F) << 12
            | (bytes >> 16 & 0x3F) << 6
            | (bytes >> 24 & 0x3F);
    int point = bits >>> (6 * (Integer.BYTES - length));
    int known = point < TRAITS.length ? TRAITS[point] : 0;
    return known != 0 ? known : findTraits(Math.min(point, Character.MAX_CODE_POINT));
  }

  private static int findTraits(int point) {
    String text = Character.toString(point);
    boolean isTouched = mayJoinAnother(point) || !Normalizer.isNormalized(text, Form.NFC);
    int traits = 2 * Normalizer.normalize(text, Form.NFD).codePoints().sum() + (isTouched ? 1 : 0);
    if (point < TRAITS.length) {
      TRAITS[point] = traits;
    }
    return traits;
  }

  /** Besides marks, the parts of Hangul syllables do so, and letters of a few rare scripts. */
  private static boolean mayJoinAnother(int point) {
    return switch (Character.getType(point)) {
      case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK -> true;
      case Character.OTHER_LETTER -> point >>> 8 == 0x11 || !Character.isBmpCodePoint(point);
      default -> false;
    };
  }
}
