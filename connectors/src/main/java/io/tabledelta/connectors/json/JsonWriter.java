package io.tabledelta.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextOutput;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Json;
import io.tabledelta.value.Speller;
import java.nio.file.Path;
import java.util.Arrays;

/** Writes an object a line. What JSON has no form for, as a date or NaN, is a string. */
final class JsonWriter implements TableWriter {
  private static final byte[] NULL = "null".getBytes(UTF_8);

  /** For each column, all that stands before its value. */
  private final byte[][] prefixes;

  private final TextOutput out;
  private final Allocator allocator;

  JsonWriter(Path file, Schema schema, Allocator allocator) {
    this.allocator = allocator;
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
    Speller speller = new Speller();
    Cells[] texts = new Cells[prefixes.length];
    Arrays.setAll(texts, _ -> new Cells(ColumnType.TEXT, allocator));
    for (int column = 0; column < texts.length; column++) {
      speller.addAll(rows.column(column), 0, rows.size(), texts[column]);
    }
    for (int row = 0; row < rows.size(); row++) {
      addObject(rows, texts, row, text);
    }
    Arrays.stream(texts).forEach(Cells::close);
    return () -> out.write(text);
  }

  private void addObject(Rows rows, Cells[] texts, int row, TextBuffer text) {
    for (int column = 0; column < prefixes.length; column++) {
      text.add(prefixes[column]);
      add(rows.column(column).type().kind(), texts[column], row, text);
    }
    text.add('}');
    text.add('\n');
  }

  private static void add(Kind kind, Cells texts, int row, TextBuffer text) {
    long start = texts.address(row);
    int length = texts.length(row);
    if (length == Cells.NULL) {
      text.add(NULL);
    } else if (kind == Kind.BOOLEAN
        || (kind.isNumber() && Character.isDigit(Memory.getByte(start + length - 1)))) {
      text.add(start, length);
    } else if (kind == Kind.JSON && Json.isValid(texts.string(row))) {
      // In valid JSON a line break is only white space.
      text.add(texts.string(row).replace('\n', ' ').replace('\r', ' '));
    } else {
      Escapes.encode(start, length, text);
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
