package io.tabledelta.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextOutput;
import io.tabledelta.value.Json;
import io.tabledelta.value.Values;
import java.nio.file.Path;
import java.util.Objects;

/** Writes an object a line. What JSON has no form for, as a date or NaN, is a string. */
final class JsonWriter implements TableWriter {
  /** For each column, all that stands before its value. */
  private final byte[][] prefixes;

  private final TextOutput out;

  JsonWriter(Path file, Schema schema) {
    this.prefixes = new byte[schema.size()][];
    for (int column = 0; column < prefixes.length; column++) {
      StringBuilder prefix = new StringBuilder(column == 0 ? "{\"" : ",\"");
      JsonStringEncoder.getInstance().quoteAsString(schema.field(column).name(), prefix);
      prefixes[column] = (prefix + "\":").getBytes(UTF_8);
    }
    this.out = new TextOutput(file, UTF_8);
  }

  @Override
  public Runnable prepare(Rows rows) {
    TextBuffer text = new TextBuffer();
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < prefixes.length; column++) {
        text.add(prefixes[column]);
        add(rows.column(column), row, text);
      }
      text.add("}\n");
    }
    return () -> out.write(text);
  }

  private static void add(Cells cells, int row, TextBuffer text) {
    Kind kind = cells.type().kind();
    if (cells.isNull(row)) {
      text.add("null");
    } else if (kind.isScalar() || kind == Kind.BINARY) {
      String value = Objects.requireNonNull(Values.brief(cells, row));
      boolean bare =
          kind == Kind.BOOLEAN
              || (kind.isNumber() && Character.isDigit(value.charAt(value.length() - 1)));
      text.add(bare ? value : '"' + value + '"');
    } else if (kind == Kind.JSON && Json.isValid(cells.string(row))) {
      // In valid JSON a line break is only white space.
      text.add(cells.string(row).replace('\n', ' ').replace('\r', ' '));
    } else {
      Escapes.encode(cells.address(row), cells.length(row), text);
    }
  }

  @Override
  public void finish() {
    close();
  }

  @Override
  public void close() {
    out.close();
  }
}
