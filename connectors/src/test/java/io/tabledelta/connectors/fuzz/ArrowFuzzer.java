package io.tabledelta.connectors.fuzz;

import io.tabledelta.connectors.arrow.ArrowFiles;
import java.io.IOException;
import java.util.List;

/** Any bytes, read as Arrow, give rows or an error that names the file. */
public final class ArrowFuzzer {
  private ArrowFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Specimen.read(
        ArrowFiles.table(Specimen.file(input)), List.of(), input.length % 2 == 0 ? 7 : 512);
  }
}
