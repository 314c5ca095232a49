package io.tabledelta.value;

import io.tabledelta.memory.Memory;
import java.text.Normalizer;

/** Composes accents (Unicode's NFC), and tells from its bytes that most text has no need of it. */
public final class Composition {
  /** Not 0 for each byte with which a character that {@link #mayChange} can start. */
  private static final byte[] LEADS_IN_DOUBT = new byte[256];

  static {
    for (int lead = 0; lead < LEADS_IN_DOUBT.length; lead++) {
      // Latin, the rest of Greek and basic Cyrillic, CJK ideographs, Hangul syllables.
      boolean isStable =
          lead < 0xCC
              || within(lead, 0xCF, 0xD1)
              || within(lead, 0xE4, 0xE9)
              || within(lead, 0xEB, 0xED);
      LEADS_IN_DOUBT[lead] = (byte) (isStable ? 0 : 1);
    }
  }

  private Composition() {}

  public static String apply(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Whether composing could change the text. */
  public static boolean mayChange(long address, int length) {
    if (Memory.isAscii(address, length)) {
      return false;
    }
    int doubt = 0;
    for (int i = 0; i < length; i++) {
      doubt |= LEADS_IN_DOUBT[Memory.getByte(address + i) & 0xFF];
    }
    for (int i = 0; doubt != 0 && i < length - 1; i++) {
      if (mayChangeCharacter(address + i, length - i)) {
        return true;
      }
    }
    return false;
  }

  /** The same of the character at an address, from which two or more bytes may be read. */
  public static boolean mayChangeCharacter(long address, int length) {
    return LEADS_IN_DOUBT[Memory.getByte(address) & 0xFF] != 0
        && !isStable(
            Integer.reverseBytes((int) Memory.getPrefix(address, Math.min(length, 3))) >>> 8);
  }

  /** Common characters whose first byte does not settle it, by their first three. */
  private static boolean isStable(int start) {
    return (start >>> 16 == 0xCE && start >>> 8 != 0xCE87) // Greek letters
        || within(start, 0xE28082, 0xE282BF) // Dashes, quotation marks, currency signs
        || within(start, 0xE38080, 0xE380A9) // CJK punctuation
        || within(start, 0xE38180, 0xE38298) // Hiragana
        || within(start, 0xE3829B, 0xE383BF) // Katakana
        || within(start, 0xEFBC80, 0xEFBFBF) // Full-width forms
        || start >>> 8 == 0xF09F; // Emoji
  }

  private static boolean within(int value, int least, int greatest) {
    return value >= least && value <= greatest;
  }
}
