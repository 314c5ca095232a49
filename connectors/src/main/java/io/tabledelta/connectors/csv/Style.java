package io.tabledelta.connectors.csv;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Texts;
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
  static Style plain(char delimiter, byte quote, int columns, Charset encoding) {
    return new Style(
        new Syntax((byte) delimiter, quote, false, false, columns, columns),
        new BitSet(),
        "\n",
        encoding);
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
    char quote = (char) syntax.quote();
    if (cells.type().kind() == Kind.INTEGER && !alwaysQuoted && !isInIntegers(syntax.delimiter())) {
      text.addInteger(cells.word(row));
      return;
    }
    if (cells.type().isWord() || cells.type().kind() == Kind.BINARY) {
      String value = Objects.requireNonNull(Values.brief(cells, row));
      boolean needsQuotes = value.indexOf(syntax.delimiter()) >= 0;
      if (needsQuotes) {
        requireQuotes(cells, row);
      }
      text.add(alwaysQuoted || needsQuotes ? quote + value + quote : value);
      return;
    }
    long start = cells.address(row);
    long end = start + cells.length(row);
    if (!alwaysQuoted && !needsQuotes(start, end)) {
      text.add(start, cells.length(row));
      return;
    }
    requireQuotes(cells, row);
    text.add(quote);
    for (long from = start, found; from <= end; from = found + 1) {
      found = Words.find(Words.repeat(syntax.quote()), from, end);
      text.add(from, (int) (Math.min(found + 1, end) - from));
      text.add(quote);
    }
  }

  private static boolean isInIntegers(byte character) {
    return character == '-' || (character >= '0' && character <= '9');
  }

  private void requireQuotes(Cells cells, int row) {
    if (syntax.quote() == Syntax.NO_QUOTE) {
      throw new TableDeltaException(
          ("The value %s is empty, or holds a separator or a line end, so a file with no quotes"
                  + " cannot store it. If --quote none is meant for the source alone, give it as"
                  + " --new-quote none.")
              .formatted(Texts.quote(Objects.requireNonNull(Values.brief(cells, row)))));
    }
  }

  /** Spaces at either end are quoted too, so that no reader takes them for padding. */
  private boolean needsQuotes(long start, long end) {
    boolean hasQuotes = syntax.quote() != Syntax.NO_QUOTE;
    if (start == end
        || (hasQuotes
            && ((Memory.getByte(start) & 0xFF) <= ' ' || Memory.getByte(end - 1) == ' '))) {
      return true;
    }
    long delimiters = Words.repeat(syntax.delimiter());
    long quotes = hasQuotes ? Words.repeat(syntax.quote()) : delimiters;
    long matches = 0;
    for (long at = start; at < end; at += Long.BYTES) {
      int length = (int) Math.min(end - at, Long.BYTES);
      long word = Memory.getPrefix(at, length);
      matches |=
          (Words.fieldEnds(word, delimiters) | Words.all(word, quotes)) & Memory.mask(length, 0);
    }
    return matches != 0;
  }
}
