package io.tabledelta.connectors.report;

/** Lines for a terminal of 80 columns. All text that it is given must be {@link Visible}. */
final class Screen {
  static final int WIDTH = 80;

  /** Colours, with their ANSI codes. */
  enum Ink {
    PLAIN(0),
    BOLD(1),
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    MAGENTA(35);

    private final int code;

    Ink(int code) {
      this.code = code;
    }
  }

  private final StringBuilder text = new StringBuilder();
  private final boolean coloured;
  private int column;

  Screen(boolean coloured) {
    this.coloured = coloured;
  }

  /** The columns left on this line. */
  int room() {
    return WIDTH - column;
  }

  Screen add(String words) {
    return add(words, Ink.PLAIN);
  }

  /** Adds as much as fits the line. */
  Screen add(String words, Ink ink) {
    String shown = fit(words, room());
    if (coloured && ink != Ink.PLAIN && !shown.isEmpty()) {
      text.append("\033[").append(ink.code).append('m').append(shown).append("\033[0m");
    } else {
      text.append(shown);
    }
    column += width(shown);
    return this;
  }

  Screen padTo(int position) {
    return add(" ".repeat(Math.max(0, position - column)));
  }

  /** Adds words that end at a position. */
  Screen rightAt(int position, String words, Ink ink) {
    return padTo(position - width(words)).add(words, ink);
  }

  /**
   * Adds all the words, on as many lines as they need, and ends the last. Paths break at a slash.
   */
  Screen wrap(String words, int indent, Ink ink) {
    String rest = words;
    while (width(rest) > room()) {
      int end = prefix(rest, room());
      int space = rest.lastIndexOf(' ', end);
      int slash = rest.lastIndexOf('/', end - 1);
      int cut = space > 0 ? space : slash > 0 ? slash + 1 : end;
      add(rest.substring(0, cut), ink).end().padTo(indent);
      rest = rest.substring(space > 0 ? cut + 1 : cut);
    }
    return add(rest, ink).end();
  }

  Screen end() {
    while (!text.isEmpty() && text.charAt(text.length() - 1) == ' ') {
      text.setLength(text.length() - 1);
    }
    text.append('\n');
    column = 0;
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }

  static String fit(String words, int width) {
    if (width(words) <= width) {
      return words;
    }
    return width <= 0 ? "" : words.substring(0, prefix(words, width - 1)) + "…";
  }

  private static int prefix(String words, int width) {
    int end = 0;
    for (int used = 0; end < words.length(); end = words.offsetByCodePoints(end, 1)) {
      used += width(words.codePointAt(end));
      if (used > width) {
        break;
      }
    }
    return end;
  }

  static int width(String words) {
    int width = 0;
    for (int i = 0; i < words.length(); i = words.offsetByCodePoints(i, 1)) {
      width += width(words.codePointAt(i));
    }
    return width;
  }

  /** Accents take no column; East Asian characters and emoji take two. */
  private static int width(int c) {
    if (c < 0x300) {
      return 1;
    }
    boolean wide =
        (c >= 0x2E80 && c <= 0xA4CF)
            || (c >= 0xAC00 && c <= 0xD7A3)
            || (c >= 0xFF01 && c <= 0xFF60)
            || Character.isIdeographic(c)
            || Character.isEmojiPresentation(c);
    return Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
  }
}
