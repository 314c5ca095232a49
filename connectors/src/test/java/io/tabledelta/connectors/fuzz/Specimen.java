package io.tabledelta.connectors.fuzz;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Undecoded;
import io.tabledelta.connectors.format.BinaryTable;
import io.tabledelta.connectors.format.MappedFile;
import io.tabledelta.connectors.format.TextTable;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Progress;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fuzzer's input as a file, and all that a reader makes of it. */
final class Specimen {
  /** A few bytes may rightly stand for millions of rows; a fuzzer has no time for those. */
  private static final int MOST_ROWS = 5000;

  private static final long MOST_BYTES = 16 << 20;
  private static final Path FILE = temporaryFile();

  private Specimen() {}

  private static Path temporaryFile() {
    try {
      Path file = Files.createTempFile("specimen", ".data");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Such text is first decoded into a copy, by the JDK, where no access can be checked. */
  static boolean mayBeUtf16(byte[] content) {
    return content.length > 0 && (content[0] & 0xFE) == 0xFE;
  }

  static Path file(byte[] content) throws IOException {
    return Files.write(FILE, content);
  }

  /** The header and the rows as text; nothing if the file is refused, as it must be, by name. */
  static Optional<List<List<String>>> read(Table table, List<String> key, int batchRows) {
    List<Long> mappings = new ArrayList<>();
    Path folder = FILE.getParent();
    Allocator allocator = new Allocator(Long.MAX_VALUE, folder, size -> limit(size, MOST_BYTES));
    try (Run run = new Run(allocator, 1, batchRows, folder, Progress.NONE);
        TableReader reader = watched(table, mappings).open(run)) {
      reader.expect(key, List.of());
      reader.doubts();
      reader.notation();
      reader.estimatedRows();
      List<List<String>> rows = new ArrayList<>(List.of(reader.schema().names()));
      reader
          .splits(reader.schema().allColumns())
          .forEach(split -> split.scan(batch -> add(batch, reader, run, rows)));
      return Optional.of(rows);
    } catch (TooLarge _) {
      return Optional.empty();
    } catch (TableDeltaException e) {
      if (!e.getMessage().contains(table.name())) {
        throw new AssertionError("The error does not name the file", e);
      }
      return Optional.empty();
    } finally {
      mappings.forEach(CheckedMemory::forbid);
    }
  }

  private static Table watched(Table table, List<Long> mappings) {
    if (table instanceof TextTable text) {
      return new TextTable(
          text.file(),
          text.encoding(),
          (file, run) -> {
            allow(file.mapped(), mappings);
            return text.reader().apply(file, run);
          });
    }
    BinaryTable binary = (BinaryTable) table;
    return new BinaryTable(
        binary.file(),
        (mapping, run) -> {
          allow(mapping, mappings);
          return binary.opener().apply(mapping, run);
        });
  }

  private static void allow(MappedFile mapping, List<Long> mappings) {
    CheckedMemory.allow(mapping.address(), mapping.size());
    mappings.add(mapping.address());
  }

  /**
   * Reads the rows whole and in order, each column alone and backwards, and the last row alone. All
   * must agree.
   */
  private static void add(Batch batch, TableReader reader, Run run, List<List<String>> rows) {
    limit(rows.size(), MOST_ROWS);
    int[] all = reader.schema().allColumns();
    int size = batch.size();
    int[] backwards = IntStream.range(0, size).map(row -> size - 1 - row).toArray();
    try (Rows whole = Rows.empty(reader.schema(), run.allocator());
        Rows single = Rows.empty(reader.schema(), run.allocator());
        Cells raw = new Cells(ColumnType.BINARY, run.allocator())) {
      batch.read(all, whole.columns());
      for (int column : all) {
        batch.read(new int[] {column}, backwards, 0, size, new Cells[] {single.column(column)});
        checkUndecoded(batch.undecoded(column), whole.column(column), run);
        if (reader.rawLayout() != null) {
          batch.readRaw(column, all.length - 1, raw);
        }
      }
      IntStream.range(0, raw.size()).filter(row -> !raw.isNull(row)).forEach(raw::bytes);
      for (int row = 0; row < size; row++) {
        rows.add(texts(whole, row));
        requireEqual(rows.getLast(), texts(single, size - 1 - row));
      }
      if (size > 0) {
        single.clear();
        batch.release();
        batch.read(all, backwards, 0, 1, single.columns());
        requireEqual(rows.getLast(), texts(single, 0));
      }
    }
    batch.close();
  }

  /** What a column tells without being decoded must agree with its cells. */
  private static void checkUndecoded(@Nullable Undecoded column, Cells cells, Run run) {
    int size = cells.size();
    boolean[] unlike = new boolean[size];
    if (column != null && size > 1 && column.markUnlike(0, column, 1, size - 1, unlike)) {
      for (int row = 0; row < size - 1; row++) {
        requireEqual(true, unlike[row] || cells.identical(row, cells, row + 1));
      }
    }
    int[] codes = new int[size];
    Batch dictionary = column == null ? null : column.readCodes(codes);
    if (dictionary != null) {
      try (Cells entries = new Cells(cells.type(), run.allocator())) {
        dictionary.read(new int[] {0}, codes, 0, size, new Cells[] {entries});
        requireEqual(0, cells.findDifferent(entries, codes));
      }
    }
  }

  private static List<String> texts(Rows rows, int row) {
    List<String> texts = new ArrayList<>();
    for (Cells cells : rows.columns()) {
      texts.add(Values.text(cells, row));
    }
    return texts;
  }

  static void requireEqual(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("Expected " + expected + " but found " + actual);
    }
  }

  private static void limit(long amount, long most) {
    if (amount > most) {
      throw new TooLarge();
    }
  }

  /** An error, so that no reader takes it for damage. */
  @SuppressWarnings("ExtendsError")
  private static final class TooLarge extends Error {
    private static final long serialVersionUID = 1;
  }
}
