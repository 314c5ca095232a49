package io.tabledelta.connectors.csv;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.connectors.format.TextBuffer;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Values;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * How records are written.
 *
 * @param quoted the columns whose values are quoted even where they need not be
 */
record Style(Syntax syntax, BitSet quoted, String lineEnd, Charset encoding) {
  static Style plain(char delimiter, int columns, Charset encoding) {
    return new Style(
        new Syntax((byte) delimiter, false, false, columns, columns), new BitSet(), "\n", encoding);
  }

  /** Adds one record. Reading it gives the same cells: NULL is empty, and the empty text is "". */
  void addRecord(Cells[] columns, int row, TextBuffer text) {
    addRest(columns, row, 0, text);
  }

  /** Ends a record that has its fields before the column {@code from}. */
  void addRest(Cells[] columns, int row, int from, TextBuffer text) {
    for (int column = from; column < columns.length; column++) {
      if (column > 0) {
        addSeparator(text);
      }
      if (!columns[column].isNull(row)) {
        addField(columns[column], row, quoted.get(column), text);
      }
      if (syntax.spaceAfter()) {
        text.add(' ');
      }
    }
    for (int field = syntax.columns(); field < syntax.fields(); field++) {
      addSeparator(text);
    }
    for (int i = 0; i < lineEnd.length(); i++) {
      text.add(lineEnd.charAt(i));
    }
  }

  /** Adds a record of texts, such as a header. */
  void addRecord(List<String> texts, Allocator allocator, TextBuffer text) {
    try (Rows row = Rows.empty(Headers.schema(texts), allocator)) {
      for (int column = 0; column < texts.size(); column++) {
        Values.add(row.column(column), texts.get(column).isEmpty() ? null : texts.get(column));
      }
      addRecord(row.columns(), 0, text);
    }
  }

  private void addSeparator(TextBuffer text) {
    text.add(syntax.delimiter());
    if (syntax.spaceBefore()) {
      text.add(' ');
    }
  }

  private void addField(Cells cells, int row, boolean alwaysQuoted, TextBuffer text) {
    if (cells.type().isWord() || cells.type().kind() == Kind.BINARY) {
      String value = Objects.requireNonNull(Values.text(cells, row));
      text.add(alwaysQuoted || value.indexOf(syntax.delimiter()) >= 0 ? '"' + value + '"' : value);
      return;
    }
    long start = cells.address(row);
    long end = start + cells.length(row);
    if (!alwaysQuoted && !needsQuotes(start, end)) {
      text.add(start, cells.length(row));
      return;
    }
    text.add('"');
    for (long from = start, quote; from <= end; from = quote + 1) {
      quote = Words.find(Words.QUOTES, from, end);
      text.add(from, (int) (Math.min(quote + 1, end) - from));
      text.add('"');
    }
  }

  /** Spaces at either end are quoted too, so that no reader takes them for padding. */
  private boolean needsQuotes(long start, long end) {
    return start == end
        || (Memory.getByte(start) & 0xFF) <= ' '
        || Memory.getByte(end - 1) == ' '
        || Words.findFieldEnd(Words.ONES * syntax.delimiter(), start, end) < end
        || Words.find(Words.QUOTES, start, end) < end;
  }
}
