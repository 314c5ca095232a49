package io.tabledelta.connectors.location;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.arrow.ArrowFiles;
import io.tabledelta.connectors.csv.CsvFiles;
import io.tabledelta.connectors.excel.SheetTable;
import io.tabledelta.connectors.format.Compression;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextFile;
import io.tabledelta.connectors.json.JsonLines;
import io.tabledelta.connectors.parquet.ParquetFiles;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The file formats. Each one's classes load only when it is used. */
public enum Format {
  CSV("csv"),
  TSV("tsv", "tab"),
  PARQUET("parquet", "parq", "pq"),
  ARROW("arrow", "feather", "ipc"),
  ARROW_STREAM("arrows"),
  JSON_LINES("jsonl", "ndjson", "json"),
  EXCEL("xlsx", "xlsm", "xls", "xlsb");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  Format(String... endings) {
    this.endings = List.of(endings);
  }

  /** The format that a file's ending names. Any other file is delimited text. */
  public static Format of(Path file) {
    return Objects.requireNonNullElse(byEnding(file), CSV);
  }

  static Format of(Path file, ReadOptions options) {
    return options.format() == null ? of(file) : named(options.format());
  }

  static @Nullable Format byEnding(Path file) {
    String name = Compression.unpackedName(file);
    for (Format format : values()) {
      if (format.endings.contains(name.substring(name.lastIndexOf('.') + 1))) {
        return format;
      }
    }
    return null;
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

  /** A file as a table. Only a workbook has parts, one of which {@code sheet} may name. */
  Table table(Path file, String sheet, ReadOptions options) {
    if (!sheet.isEmpty() && this != EXCEL) {
      throw new TableDeltaException(
          file
              + " holds one table only. After its #, write a query, as in #(select * from t) or #@query.sql, or leave it out.");
    }
    boolean isStream =
        file.equals(TextFile.STANDARD_INPUT) || Compression.of(file) != Compression.NONE;
    if (isStream && this != CSV && this != TSV && this != JSON_LINES) {
      throw new TableDeltaException(
          "%s: only text is read from standard input or an archive. Save it as a plain .%s file."
              .formatted(TextFile.name(file), ending()));
    }
    return switch (this) {
      case CSV -> CsvFiles.table(file, ',', options);
      case TSV -> CsvFiles.table(file, '\t', options);
      case PARQUET -> ParquetFiles.table(file);
      case ARROW, ARROW_STREAM -> ArrowFiles.table(file);
      case JSON_LINES -> JsonLines.table(file, options);
      case EXCEL -> new SheetTable(file, sheet, options);
    };
  }

  public TableWriter writer(Path file, Schema schema, Run run) {
    return writer(file, schema, ReadOptions.DEFAULTS, run);
  }

  /** Starts a file that reads back under these options. */
  TableWriter writer(Path file, Schema schema, ReadOptions options, Run run) {
    return switch (this) {
      case CSV -> CsvFiles.writer(file, schema, ',', options, run);
      case TSV -> CsvFiles.writer(file, schema, '\t', options, run);
      case PARQUET -> ParquetFiles.writer(file, schema, run);
      case ARROW -> ArrowFiles.writer(file, schema, run);
      case ARROW_STREAM -> ArrowFiles.streamWriter(file, schema, run);
      case JSON_LINES -> JsonLines.writer(file, schema, run);
      case EXCEL ->
          throw new TableDeltaException(
              "Workbooks are only read. Write csv, parquet, arrow or jsonl.");
    };
  }
}
