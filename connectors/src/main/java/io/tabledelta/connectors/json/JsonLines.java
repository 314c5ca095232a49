package io.tabledelta.connectors.json;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextTable;
import io.tabledelta.spi.Table;
import java.nio.file.Path;

/** JSON Lines files as tables. */
public final class JsonLines {
  private JsonLines() {}

  public static Table table(Path file, ReadOptions options) {
    return new TextTable(
        file, options.encoding(), (text, run) -> new JsonReader(text, options, run));
  }

  public static TableWriter writer(Path file, Schema schema) {
    return new JsonWriter(file, schema);
  }
}
