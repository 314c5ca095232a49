package io.tabledelta.connectors.report;

import io.tabledelta.connectors.evidence.Change;
import java.text.Normalizer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Spells users' text so that all of it can be seen, and none of it can steer a terminal. */
public final class Visible {
  private Visible() {}

  /** The text with its control, invisible and unusual space characters spelled out. */
  public static String text(String text) {
    return isPlain(text) ? text : escape(text, 0, 0);
  }

  /** As {@link #text}, for a message whose lines stay lines. */
  public static String lines(String message) {
    return String.join("\n", message.lines().map(Visible::text).toList());
  }

  /** A cell, in quotes wherever it could otherwise be taken for another. */
  static String value(@Nullable String value) {
    return value(value, 0, 0);
  }

  /** Two cells. Where they differ by letters that may look alike, those are spelled out too. */
  static Shown change(Change change) {
    String older = change.older();
    String newer = change.newer();
    if (older == null || newer == null || !mayLookAlike(older, newer)) {
      return new Shown(value(older), value(newer));
    }
    int from = change.firstDifference();
    int tail = 0;
    while (tail < Math.min(older.length(), newer.length()) - from
        && older.charAt(older.length() - 1 - tail) == newer.charAt(newer.length() - 1 - tail)) {
      tail++;
    }
    return new Shown(
        value(older, from, older.length() - tail), value(newer, from, newer.length() - tail));
  }

  /** The two sides of a change, ready to show. */
  record Shown(String older, String newer) {}

  private static boolean mayLookAlike(String older, String newer) {
    if (isPlain(older) && isPlain(newer)) {
      return false;
    }
    String left = Normalizer.normalize(older, Normalizer.Form.NFKC);
    String right = Normalizer.normalize(newer, Normalizer.Form.NFKC);
    boolean alike = left.length() == right.length();
    for (int i = 0; alike && i < left.length(); i++) {
      alike = asLatin(left.charAt(i)) == asLatin(right.charAt(i));
    }
    return alike;
  }

  /** Cyrillic and Greek letters, dashes and quotes that most fonts draw like ASCII. */
  private static char asLatin(char c) {
    int at = "аеорсухіјѕАВЕКМНОРСТХοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‐–−’".indexOf(c);
    return at < 0 ? c : "aeopcyxijsABEKMHOPCTXoABEZHIKMNOPTYX---'".charAt(at);
  }

  private static String value(@Nullable String value, int spellFrom, int spellTo) {
    if (value == null) {
      return "NULL";
    }
    boolean bare =
        !value.isEmpty()
            && !value.equals("NULL")
            && value.charAt(0) != ' '
            && value.charAt(0) != '"'
            && !value.endsWith(" ")
            && !value.contains("  ");
    String escaped = isPlain(value) ? value : escape(value, spellFrom, spellTo);
    if (bare && escaped.length() == value.length()) {
      return value;
    }
    StringBuilder quoted = new StringBuilder("\"");
    append(value, spellFrom, spellTo, true, quoted);
    return quoted.append('"').toString();
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static String escape(String text, int spellFrom, int spellTo) {
    StringBuilder shown = new StringBuilder();
    append(text, spellFrom, spellTo, false, shown);
    return shown.toString();
  }

  private static void append(
      String text, int spellFrom, int spellTo, boolean inQuotes, StringBuilder to) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      int shortForm = (inQuotes ? "\n\r\t\\\"" : "\n\r\t").indexOf(c);
      if (shortForm >= 0) {
        to.append('\\').append("nrt\\\"".charAt(shortForm));
      } else if (isInvisible(c) || (c > '~' && i >= spellFrom && i < spellTo)) {
        for (char unit : Character.toChars(c)) {
          to.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      } else {
        to.appendCodePoint(c);
      }
      i += Character.charCount(c);
    }
  }

  private static boolean isInvisible(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      case Character.SPACE_SEPARATOR -> c != ' ';
      default -> false;
    };
  }
}
