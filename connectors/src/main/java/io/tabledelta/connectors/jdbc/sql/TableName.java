package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.error.TableDeltaException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's name, unquoted.
 *
 * @param schema empty if the name is not qualified
 */
public record TableName(String schema, String table) {
  private static final String PART =
      "\"(?:[^\"]|\"\")++\"|\\[(?:[^]]|]])++]|`(?:[^`]|``)++`|[^.\"\\[`][^.]*";
  private static final Pattern NAME = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_$]+");

  /** Reads {@code table} or {@code schema.table}, where each part may be quoted as in SQL. */
  public static TableName parse(String text) {
    Matcher name = NAME.matcher(text);
    if (!name.matches()) {
      throw new TableDeltaException(
          "#%s is not a table's name. Write #table or #schema.table, with double quotes around a name that has a dot."
              .formatted(text));
    }
    return new TableName(
        name.group(1) == null ? "" : unquote(name.group(1)), unquote(name.group(2)));
  }

  private static String unquote(String part) {
    if ("\"[`".indexOf(part.charAt(0)) < 0) {
      return part;
    }
    String close = part.substring(part.length() - 1);
    return part.substring(1, part.length() - 1).replace(close + close, close);
  }

  /** The name as {@link #parse} reads it. */
  @Override
  public String toString() {
    return schema.isEmpty() ? spell(table) : spell(schema) + "." + spell(table);
  }

  private static String spell(String part) {
    return PLAIN.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"';
  }
}
