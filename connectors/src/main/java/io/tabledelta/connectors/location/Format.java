package io.tabledelta.connectors.location;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.arrow.ArrowFiles;
import io.tabledelta.connectors.csv.CsvFiles;
import io.tabledelta.connectors.format.Compression;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.parquet.ParquetFiles;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The file formats. Each one's classes load only when it is used. */
public enum Format {
  CSV("csv"),
  TSV("tsv", "tab"),
  PARQUET("parquet", "parq", "pq"),
  ARROW("arrow", "feather", "ipc"),
  ARROW_STREAM("arrows");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  Format(String... endings) {
    this.endings = List.of(endings);
  }

  /** The format that a file's ending names. Any other file is delimited text. */
  public static Format of(Path file) {
    String name = Compression.unpackedName(file);
    for (Format format : values()) {
      if (format.endings.contains(name.substring(name.lastIndexOf('.') + 1))) {
        return format;
      }
    }
    return CSV;
  }

  public static Format named(String name) {
    for (Format format : values()) {
      if (format.endings.contains(name.toLowerCase(Locale.ROOT))) {
        return format;
      }
    }
    String known = Arrays.stream(values()).map(Format::ending).collect(Collectors.joining(", "));
    throw new TableDeltaException("There is no format \"" + name + "\". Use one of " + known + ".");
  }

  /** The ending of the files that are written, without its dot. */
  public String ending() {
    return endings.getFirst();
  }

  Table table(Path file, ReadOptions options) {
    return switch (this) {
      case CSV -> CsvFiles.table(file, ',', options);
      case TSV -> CsvFiles.table(file, '\t', options);
      case PARQUET -> ParquetFiles.table(file);
      case ARROW, ARROW_STREAM -> ArrowFiles.table(file);
    };
  }

  public TableWriter writer(Path file, Schema schema, Run run) {
    return switch (this) {
      case CSV -> CsvFiles.writer(file, schema, ',', run);
      case TSV -> CsvFiles.writer(file, schema, '\t', run);
      case PARQUET -> ParquetFiles.writer(file, schema, run);
      case ARROW -> ArrowFiles.writer(file, schema, run);
      case ARROW_STREAM -> ArrowFiles.streamWriter(file, schema, run);
    };
  }
}
