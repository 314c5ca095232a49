package io.tabledelta.bench.data;

import java.nio.file.Path;
import java.util.Optional;

/** How a generated table is saved. */
public enum Format {
  CSV("csv"),
  GZIP("csv.gz"),
  ZSTD("csv.zst"),
  PARQUET("parquet"),
  JSON_LINES("jsonl"),
  ARROW("arrow"),
  EXCEL("xlsx");

  private final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  public String extension() {
    return extension;
  }

  /** The call with which DuckDB reads such a file, unless it must download an extension to. */
  public Optional<String> duckDbScan(Pair pair, Side side, Path file) {
    return switch (this) {
      case CSV, GZIP, ZSTD -> Optional.of(pair.readCsv(side, file));
      case PARQUET -> Optional.of("read_parquet(%s)".formatted(literal(file)));
      case JSON_LINES ->
          Optional.of("read_ndjson(%s, %s)".formatted(literal(file), pair.declaredColumns(side)));
      case ARROW, EXCEL -> Optional.empty();
    };
  }

  /** A path as an SQL string. */
  public static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }
}
