package io.tabledelta.connectors.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.location.Format;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Progress;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the tests of Parquet and Arrow files share. */
public final class BinaryFixtures {
  private BinaryFixtures() {}

  /** A file that generate.py wrote. */
  public static Path fixture(String name) {
    return Path.of(
        System.getProperty("tabledelta.root"), "connectors/src/test/resources/binary", name);
  }

  public static Run run(int batchRows) {
    return new Run(new Allocator(), 2, batchRows, Path.of("."), Progress.NONE);
  }

  public static Schema schema(Table table) {
    try (Run run = run(1);
        TableReader reader = table.open(run)) {
      return reader.schema();
    }
  }

  /** Every column as text. Each batch's rows are read in a random order, once all are scanned. */
  public static List<List<String>> columns(Table table, int batchRows) {
    try (Run run = run(batchRows);
        TableReader reader = table.open(run)) {
      int[] all = reader.schema().allColumns();
      List<Batch> batches = new ArrayList<>();
      reader.splits(all).forEach(split -> split.scan(batches::add));
      List<List<String>> columns =
          IntStream.of(all).<List<String>>mapToObj(_ -> new ArrayList<>()).toList();
      Rows rows = Rows.empty(reader.schema(), run.allocator());
      for (Batch batch : batches) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, batch.size()).boxed().toList());
        Collections.shuffle(order, new Random(1));
        int[] shuffled = order.stream().mapToInt(row -> row).toArray();
        rows.clear();
        for (int i = 0; i < shuffled.length / 2; i++) {
          batch.read(all, shuffled, i, i + 1, rows.columns());
        }
        batch.read(all, shuffled, shuffled.length / 2, shuffled.length, rows.columns());
        for (int column : all) {
          String[] texts = new String[shuffled.length];
          for (int i = 0; i < texts.length; i++) {
            texts[shuffled[i]] = Values.text(rows.column(column), i);
          }
          columns.get(column).addAll(Arrays.asList(texts));
        }
        batch.close();
      }
      return columns;
    }
  }

  /** Writes a table in the format that the file's name says, closing each batch at once. */
  public static void copy(Table table, Path file, int batchRows) {
    try (Run run = run(batchRows);
        TableReader reader = table.open(run);
        TableWriter writer = Format.of(file).writer(file, reader.schema(), run)) {
      int[] all = reader.schema().allColumns();
      Rows rows = Rows.empty(reader.schema(), run.allocator());
      reader
          .splits(all)
          .forEach(
              split ->
                  split.scan(
                      batch -> {
                        rows.clear();
                        batch.read(all, rows.columns());
                        writer.prepare(rows).run();
                        batch.close();
                      }));
      writer.finish();
    }
  }

  /** Cut at any byte, the file is refused by name; with any byte changed, it may also be read. */
  public static void assertSurvivesDamage(Path sound, Path folder, Function<Path, Table> open)
      throws IOException {
    byte[] bytes = Files.readAllBytes(sound);
    Path file = folder.resolve("damaged");
    Random random = new Random(1);
    for (int at = 0; at < bytes.length; at++) {
      Files.write(file, Arrays.copyOf(bytes, at));
      assertThatThrownBy(() -> decode(open.apply(file)))
          .isInstanceOf(TableDeltaException.class)
          .hasMessageContaining(file.toString());
      byte[] changed = bytes.clone();
      changed[at] ^= (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : 0xFF);
      Files.write(file, changed);
      try {
        decode(open.apply(file));
      } catch (TableDeltaException e) {
        assertThat(e).as("byte %d", at).hasMessageContaining(file.toString());
      }
    }
  }

  /** Touches every byte of every cell. */
  private static void decode(Table table) {
    try (Run run = run(Batch.MAX_ROWS);
        TableReader reader = table.open(run)) {
      int[] all = reader.schema().allColumns();
      Rows rows = Rows.empty(reader.schema(), run.allocator());
      reader
          .splits(all)
          .forEach(
              split ->
                  split.scan(
                      batch -> {
                        rows.clear();
                        batch.read(all, rows.columns());
                        for (int column : all) {
                          for (int row = 0; row < batch.size(); row++) {
                            Values.text(rows.column(column), row);
                          }
                        }
                      }));
    }
  }
}
