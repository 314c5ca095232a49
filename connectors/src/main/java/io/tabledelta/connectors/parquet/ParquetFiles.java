package io.tabledelta.connectors.parquet;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.BinaryTable;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.nio.file.Path;

/** Reads and writes Parquet files. */
public final class ParquetFiles {
  private ParquetFiles() {}

  public static Table table(Path file) {
    return binary(file);
  }

  public static TableWriter writer(Path file, Schema schema, Run run) {
    return new ParquetWriter(file, schema, run.allocator());
  }

  /** Fails if reading the file and writing it again would turn a column into text. */
  public static void requireRewritable(Path file) {
    binary(file).requireRewritable();
  }

  private static BinaryTable binary(Path file) {
    return new BinaryTable(file, (mapping, run) -> new ParquetFile(file.toString(), mapping, run));
  }
}
