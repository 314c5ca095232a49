package io.tabledelta.connectors.report;

/** Text for HTML and XML. */
final class Markup {
  private Markup() {}

  /** Text that stays text, between tags or inside a quoted attribute. */
  static String escape(String text) {
    return Visible.lines(text)
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
