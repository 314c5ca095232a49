package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.value.Speller;
import java.util.Arrays;

/**
 * Makes records that read back as the same cells: NULL is empty, and the empty text is "". It works
 * a column at a time, since a column's cells are alike. For one thread.
 */
final class RecordMaker implements AutoCloseable {
  /** Few enough that the rows stay in the cache. */
  private static final int ROWS_AT_ONCE = 256;

  private final Cells[] columns;

  /** Whether the first cells are the original text of the file's own columns. */
  private final boolean hasOriginals;

  /** The column of the first field: with originals, the last one that they hold. */
  private final int firstColumn;

  private final FieldQuoter quoter;
  private final Speller speller = new Speller();
  private final Cells[] fields;

  /** All that stands before each field, and then after the last. */
  private final byte[][] gaps;

  private RecordMaker(Style style, Cells[] columns, boolean hasOriginals, Allocator allocator) {
    Syntax syntax = style.syntax();
    this.columns = columns;
    this.hasOriginals = hasOriginals;
    this.firstColumn = hasOriginals ? syntax.columns() - 1 : 0;
    this.quoter = new FieldQuoter(syntax, style.quoted());
    this.fields = new Cells[columns.length];
    this.gaps = new byte[columns.length + 1][0];
    String separator = (char) syntax.delimiter() + (syntax.spaceBefore() ? " " : "");
    String end = separator.repeat(syntax.fields() - syntax.columns()) + style.lineEnd();
    for (int field = 0; field < fields.length; field++) {
      String space = syntax.spaceAfter() && !isCopied(field) ? " " : "";
      fields[field] = new Cells(ColumnType.TEXT, allocator);
      gaps[field + 1] = (space + (field + 1 < fields.length ? separator : end)).getBytes(UTF_8);
    }
  }

  static RecordMaker of(Style style, Cells[] columns, Allocator allocator) {
    return new RecordMaker(style, columns, false, allocator);
  }

  /** Copies the file's own columns from their original text, and adds any that follow them. */
  static RecordMaker extending(Cells originals, Style style, Cells[] columns, Allocator allocator) {
    Cells[] written = Arrays.copyOfRange(columns, style.syntax().columns() - 1, columns.length);
    written[0] = originals;
    return new RecordMaker(style, written, true, allocator);
  }

  private boolean isCopied(int field) {
    return field == 0 && hasOriginals;
  }

  /** Appends the rows from {@code from} up to {@code to}. */
  void add(int from, int to, TextBuffer text) {
    for (int first = from; first < to; first += ROWS_AT_ONCE) {
      int count = Math.min(ROWS_AT_ONCE, to - first);
      for (int field = 0; field < fields.length; field++) {
        fields[field].clear();
        speller.addAll(columns[field], first, first + count, fields[field]);
        if (!isCopied(field)) {
          quoter.quote(firstColumn + field, columns[field].type(), fields[field]);
        }
      }
      text.addJoined(gaps, fields, count);
    }
  }

  @Override
  public void close() {
    Arrays.stream(fields).forEach(Cells::close);
  }
}
