package io.tabledelta.connectors.json;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextFile;
import io.tabledelta.connectors.format.TextTable;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.nio.file.Path;

/** JSON Lines files, and files of one array of objects, as tables. */
public final class JsonLines {
  private JsonLines() {}

  public static Table table(Path file, ReadOptions options) {
    return new TextTable(file, options.encoding(), (text, run) -> open(text, options, run));
  }

  private static TableReader open(TextFile file, ReadOptions options, Run run) {
    Source source = Source.of(file, options);
    return ObjectArray.isIn(source)
        ? ObjectArray.asLines(file, source, run)
            .handTo(copy -> new JsonReader(file, copy, source.copiedTo(copy), run))
        : new JsonReader(file, file, source, run);
  }

  public static TableWriter writer(Path file, Schema schema, Run run) {
    return new JsonWriter(file, schema, run.allocator());
  }
}
