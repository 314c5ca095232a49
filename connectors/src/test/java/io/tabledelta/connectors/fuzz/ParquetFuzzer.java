package io.tabledelta.connectors.fuzz;

import io.tabledelta.connectors.parquet.ParquetFiles;
import java.io.IOException;
import java.util.List;

/** Any bytes, read as Parquet, give rows or an error that names the file. */
public final class ParquetFuzzer {
  private ParquetFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Specimen.read(
        ParquetFiles.table(Specimen.file(input)), List.of(), input.length % 2 == 0 ? 7 : 512);
  }
}
