package io.tabledelta.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The foldings under which two texts may count as one, and how text is shown to a person. */
public final class Texts {
  private static final int SHOWN_LENGTH = 80;

  private static final Set<String> WORDS_FOR_NULL =
      Set.of("null", "\\n", "na", "n/a", "#n/a", "none", "nan");

  private Texts() {}

  /** Puts ASCII characters in the place of their full-width forms. */
  static String narrow(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] >= '！' && characters[i] <= '～') {
        characters[i] = (char) (characters[i] - '！' + '!');
      }
    }
    return new String(characters);
  }

  public static String foldCase(String text) {
    return text.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** The form in which texts that look the same are equal. */
  public static String foldLook(String text) {
    StringBuilder plain = new StringBuilder();
    Normalizer.normalize(text, Normalizer.Form.NFKC)
        .chars()
        .filter(c -> c != '\r' && Character.getType(c) != Character.FORMAT)
        .forEach(c -> plain.append((char) c));
    return plain.toString();
  }

  /** The UTF-8 text that reads as this one in a code page; null if none does, or only itself. */
  public static @Nullable String ungarble(String text, Charset codePage) {
    String meant = new String(text.getBytes(codePage), UTF_8);
    return meant.length() < text.length() && meant.indexOf('\uFFFD') < 0 ? meant : null;
  }

  /** Drops white space, no-break spaces included, from both ends. */
  public static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  /** Whether a text is one of the words that tools write for NULL. */
  public static boolean isWordForNull(String text) {
    return WORDS_FOR_NULL.contains(foldCase(text));
  }

  /** Text for a message: in quotes, cut if long, with control characters spelled out. */
  public static String quote(String text) {
    StringBuilder shown = new StringBuilder("\"");
    text.codePoints()
        .limit(SHOWN_LENGTH)
        .forEach(
            c ->
                shown.append(
                    Character.isISOControl(c) ? "\\u%04x".formatted(c) : Character.toString(c)));
    boolean cut = text.codePointCount(0, text.length()) > SHOWN_LENGTH;
    return shown.append(cut ? "…\"" : "\"").toString();
  }

  /** Text for a suggested command line: in quotes if a shell would split or expand it. */
  public static String argument(String text) {
    return text.matches("[\\p{L}\\p{N}_./:=+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** A count with its noun: "1 row", "1,200 rows". */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** A count with its thousands marked. */
  public static String count(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }
}
