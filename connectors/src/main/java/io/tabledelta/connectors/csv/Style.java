package io.tabledelta.connectors.csv;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.memory.Allocator;
import io.tabledelta.value.Values;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.List;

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

  /** Adds a record of texts, such as a header. */
  void addRecord(List<String> texts, Allocator allocator, TextBuffer text) {
    try (Rows row = Rows.empty(Headers.schema(texts), allocator);
        RecordMaker maker = RecordMaker.of(this, row.columns(), allocator)) {
      for (int column = 0; column < texts.size(); column++) {
        Values.add(row.column(column), texts.get(column).isEmpty() ? null : texts.get(column));
      }
      maker.add(0, 1, text);
    }
  }
}
