package io.tabledelta.connectors.csv;

import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.spi.Table;
import java.nio.file.Path;

/** Lets tests in other packages cut a small file as a large one is cut. */
public final class TinySplits {
  private TinySplits() {}

  public static Table table(Path file, ReadOptions options, int splitBytes) {
    return CsvFiles.table(file, ',', options, splitBytes);
  }
}
