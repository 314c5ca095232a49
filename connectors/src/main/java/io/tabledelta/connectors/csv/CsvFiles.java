package io.tabledelta.connectors.csv;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextFile;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.nio.file.Path;
import java.util.List;

/** Delimited text files as tables. */
public final class CsvFiles {
  /** Small enough that a split is still in the processor's cache when it is hashed. */
  private static final int SPLIT_BYTES = 512 << 10;

  private static final String DELIMITERS = ",;\t|";

  private CsvFiles() {}

  /** A table whose delimiter is {@code usual} unless the file or the options say otherwise. */
  public static Table table(Path file, char usual, ReadOptions options) {
    return new CsvTable(file, usual, options, SPLIT_BYTES);
  }

  public static TableWriter writer(Path file, Schema schema, char delimiter, Run run) {
    return new CsvWriter(file, schema, delimiter, run);
  }

  record CsvTable(Path file, char usual, ReadOptions options, int splitBytes) implements Table {
    @Override
    public String name() {
      return TextFile.name(file);
    }

    @Override
    public TableReader open(Run run) {
      TextFile text = TextFile.open(file, options.encoding(), run);
      try {
        String candidates = usual + DELIMITERS.replace(String.valueOf(usual), "");
        return new CsvReader(text, options, candidates, splitBytes, run);
      } catch (RuntimeException | Error e) {
        text.close();
        throw e;
      }
    }

    @Override
    public List<Path> files() {
      return file.equals(TextFile.STANDARD_INPUT) ? List.of() : List.of(file);
    }
  }
}
