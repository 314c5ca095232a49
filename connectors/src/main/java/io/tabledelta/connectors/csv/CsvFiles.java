package io.tabledelta.connectors.csv;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.format.TextTable;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Delimited text files as tables. */
public final class CsvFiles {
  /** Small enough that a split is still in the processor's cache when it is hashed. */
  private static final int SPLIT_BYTES = 256 << 10;

  private static final String DELIMITERS = ",;\t|";

  private CsvFiles() {}

  /** A table whose delimiter is {@code usual} unless the file or the options say otherwise. */
  public static Table table(Path file, char usual, ReadOptions options) {
    return table(file, usual, options, SPLIT_BYTES);
  }

  static Table table(Path file, char usual, ReadOptions options, int splitBytes) {
    String candidates = usual + DELIMITERS.replace(String.valueOf(usual), "");
    requireText(options.delimiter(), "--delimiter");
    requireText(options.comment(), "--comment");
    return new TextTable(
        file,
        options.encoding(),
        (text, run) -> {
          if (!RareDialect.isNamedBy(options)) {
            return new CsvReader(text, options, candidates, splitBytes, run);
          }
          RareDialect dialect = new RareDialect(text, options, candidates);
          TableReader reader =
              dialect
                  .copy(run)
                  .handTo(
                      copy -> new CsvReader(copy, dialect.options(), candidates, splitBytes, run));
          text.close();
          return reader;
        });
  }

  private static void requireText(@Nullable String text, String option) {
    if (text != null && (text.isEmpty() || text.contains("\n") || text.contains("\r"))) {
      throw new TableDeltaException(
          option + " takes text of one line, and at least one character.");
    }
  }

  /** Fails if these options describe a file that can be read, but not written again as it is. */
  public static void requireWritable(Path file, ReadOptions options) {
    if (RareDialect.isNamedBy(options) || options.shortRows()) {
      throw new TableDeltaException(
          ("Cannot merge into %s with --escape, --comment, --short-rows or a --delimiter other than one"
                  + " ASCII character: such files are only read. If the option describes the source, give it as --new-….")
              .formatted(file));
    }
  }

  /** Starts a file that reads back under these options. */
  public static TableWriter writer(
      Path file, Schema schema, char usual, ReadOptions options, Run run) {
    char delimiter = options.delimiter() == null ? usual : options.delimiter().charAt(0);
    Style style =
        Style.plain(
            delimiter, Quoting.quote(options, delimiter), schema.size(), options.encoding());
    TextBuffer header = new TextBuffer();
    style.addRecord(schema.names(), run.allocator(), header);
    return new CsvWriter(file, style, header, new TextBuffer(), run.allocator());
  }
}
