package io.tabledelta.bench.data;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.zip.GZIPOutputStream;

/** Keeps generated files, and makes each on first use. */
public record DataFolder(Path path) {
  /** The folder that TABLEDELTA_BENCH_DATA names, or else one in the temporary folder. */
  public static DataFolder standard() {
    String named = System.getenv("TABLEDELTA_BENCH_DATA");
    return new DataFolder(
        named != null
            ? Path.of(named)
            : Path.of(System.getProperty("java.io.tmpdir"), "tabledelta-bench"));
  }

  /** One side of a pair, saved in this format. */
  public Path file(Pair pair, Side side, Format format) throws IOException {
    Path file = path.resolve(pair.fileStem(side) + "." + format.extension()).toAbsolutePath();
    if (Files.notExists(file)) {
      Files.createDirectories(path);
      Path partial = path.resolve(ProcessHandle.current().pid() + "-" + file.getFileName());
      try {
        write(pair, side, format, partial);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (SQLException failure) {
        throw new IOException("Cannot write " + file, failure);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return file;
  }

  private void write(Pair pair, Side side, Format format, Path file)
      throws IOException, SQLException {
    switch (format) {
      case CSV -> generate(pair, side, Files.newOutputStream(file));
      case GZIP -> generate(pair, side, new GZIPOutputStream(Files.newOutputStream(file), 1 << 16));
      case ZSTD -> generate(pair, side, new ZstdOutputStream(Files.newOutputStream(file)));
      case PARQUET -> Conversions.copy(typedRows(pair, side), file, "parquet");
      case JSON_LINES -> Conversions.copy(typedRows(pair, side), file, "json");
      case ARROW -> Conversions.toArrow(typedRows(pair, side), file);
      case EXCEL -> Conversions.toExcel(typedRows(pair, side), file);
    }
  }

  private static void generate(Pair pair, Side side, OutputStream out) throws IOException {
    try (out) {
      new CsvGenerator(pair, side).writeTo(out);
    }
  }

  private String typedRows(Pair pair, Side side) throws IOException {
    return "from " + pair.readCsv(side, file(pair, side, Format.CSV));
  }
}
