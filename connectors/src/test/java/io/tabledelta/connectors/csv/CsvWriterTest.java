package io.tabledelta.connectors.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvWriterTest {
  private static final String RARE = ",\"\r\n \t+-#\u000b";

  private final Random random = new Random(11);

  @TempDir Path folder;

  /** There are so many cells that some lie at the end of a page. */
  @Test
  void quotesJustTheTextThatNeedsIt() throws IOException {
    Schema schema =
        new Schema(List.of(new Field("a", ColumnType.TEXT), new Field("b", ColumnType.TEXT)));
    Path file = folder.resolve("t.csv");
    StringBuilder expected = new StringBuilder("a,b\n");
    try (Run run = Run.withDefaults();
        Rows rows = Rows.empty(schema, run.allocator());
        TableWriter writer = CsvFiles.writer(file, schema, ',', ReadOptions.DEFAULTS, run)) {
      for (int cell = 0; cell < 8000; cell++) {
        String text = random.nextInt(20) == 0 ? null : text();
        Values.add(rows.column(cell % 2), text);
        expected.append(field(text)).append(cell % 2 == 0 ? ',' : '\n');
      }
      writer.prepare(rows).run();
      writer.finish();
    }

    assertThat(Files.readString(file)).isEqualTo(expected.toString());
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(40); left > 0; left--) {
      String letters = random.nextInt(25) == 0 ? RARE : "abcñ";
      text.append(letters.charAt(random.nextInt(letters.length())));
    }
    return text.toString();
  }

  private static String field(String text) {
    if (text == null) {
      return "";
    }
    boolean needsQuotes = text.matches("(?s)|[\\x00- ].*|.* |.*[,\"\r\n].*");
    return needsQuotes ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
