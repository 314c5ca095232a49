package io.tabledelta.connectors.evidence;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The two texts of a changed cell; null for NULL. */
public record Change(@Nullable String older, @Nullable String newer) {
  /** The position of the first character that differs. */
  public int firstDifference() {
    return older == null || newer == null
        ? 0
        : Math.max(0, Arrays.mismatch(older.toCharArray(), newer.toCharArray()));
  }

  /** Both texts in at most {@code length} characters each, with their first difference in view. */
  public Change cut(int length) {
    if ((older == null || older.length() <= length)
        && (newer == null || newer.length() <= length)) {
      return this;
    }
    int difference = firstDifference();
    int from = difference < length * 2 / 3 ? 0 : difference - length / 3;
    return new Change(cut(older, from, length), cut(newer, from, length));
  }

  /** Up to {@code length} characters of a text, with an ellipsis for what is left out. */
  static @Nullable String cut(@Nullable String text, int from, int length) {
    if (text == null || (from == 0 && text.length() <= length)) {
      return text;
    }
    int end = text.length() - from < length ? text.length() : whole(text, from + length - 2);
    return (from > 0 ? "…" : "")
        + text.substring(whole(text, from), end)
        + (end < text.length() ? "…" : "");
  }

  private static int whole(String text, int at) {
    return at > 0 && at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at - 1 : at;
  }
}
