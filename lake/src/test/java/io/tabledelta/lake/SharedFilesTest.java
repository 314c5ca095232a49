package io.tabledelta.lake;

import static io.tabledelta.lake.Commands.csv;
import static io.tabledelta.lake.Commands.run;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two versions of a table compare as they do where one is a copy, and so no file is shared. */
class SharedFilesTest {
  private static final int FILES = 5;
  private static final int FILE_ROWS = 5_000;
  private static final String LAST_APPEND = "#version=" + (FILES - 1);

  @TempDir static Path folder;
  private static Path table;
  private static Path copy;

  /**
   * The last version changes and deletes rows of the middle file, and adds some. These columns are
   * keys but for one row: "twice" repeats in the first file, "taken" is repeated by a new row from
   * the first file, and "freed" by a deleted row from the last.
   */
  @BeforeAll
  static void loadVersions() throws IOException {
    table = folder.resolve("table");
    for (int file = 0; file < FILES; file++) {
      load(file * FILE_ROWS, (file + 1) * FILE_ROWS, id -> row(id, "old"), "");
    }
    load(10_000, 10_100, id -> row(id, id % 2 == 0 ? "new" : "gone"), " --deleted-when note=gone");
    load(30_000, 30_010, id -> row(id, "added"), "");
    copy = folder.resolve("copy");
    PathUtils.copyDirectory(table, copy);
  }

  private static String row(int id, String note) {
    return "%d,%d,k%1$d,%d,%d,%d,%s,%d.5"
        .formatted(
            id,
            (long) id << 32,
            id == 1 ? 0 : id,
            id == 30_000 ? 7 : id,
            id == 10_001 ? 24_000 : id,
            note,
            id % 100 + note.length() + note.charAt(0));
  }

  private static void load(int from, int to, IntFunction<String> row, String more)
      throws IOException {
    String header = "id,sparse,name,twice,taken,freed,note,amount / ";
    Path rows =
        csv(folder, IntStream.range(from, to).mapToObj(row).collect(joining(" / ", header, "")));
    String command = "merge {} --into {} -k id --partial --create --table-format delta";
    run(0, command + (more.isEmpty() ? "" : more + " --on-missing delete"), rows, table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-k id",
        "-k sparse --exact",
        "-k name --total amount",
        "-k name,id --ignore amount --threads 1",
        "-k name --key-ignore-case --abs-tol amount=1 --columns amount",
        "-k id --memory 1M",
        "-k twice --duplicates pair",
        "-k taken --duplicates pair",
        "-k freed --duplicates pair",
        "--exact"
      })
  void everyOutputIsTheSame(String options) throws IOException {
    assertThat(outputs(table + LAST_APPEND, table, options))
        .isEqualTo(outputs(copy + LAST_APPEND, table, options))
        .containsKey("unchanged.csv");
    assertThat(outputs(table, table + LAST_APPEND, options))
        .isEqualTo(outputs(copy, table + LAST_APPEND, options));
  }

  private static Map<String, String> outputs(Object older, Object newer, String options)
      throws IOException {
    Path out = Files.createTempDirectory(folder, "out");
    String command = "diff {} {} --out {} --format csv --with-unchanged " + options;
    String printed = run(1, command, older, newer, out);
    Map<String, String> outputs = new TreeMap<>();
    outputs.put(
        "printed", printed.replace(copy.toString(), table.toString()).replace(out.toString(), ""));
    try (Stream<Path> files = Files.list(out)) {
      for (Path file : files.filter(file -> file.toString().endsWith(".csv")).toList()) {
        outputs.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return outputs;
  }

  @Test
  void theCountsAreThoseOfTheLoads() {
    assertThat(run(1, "diff {} {} -k id", table + LAST_APPEND, table))
        .contains("New 10 ", "Changed 50 ", "Deleted 50 ", "Unchanged 24,900");
    assertThat(run(1, "diff {} {} --columns note", table + LAST_APPEND, table))
        .contains("New 60 ", "Deleted 100 ", "Unchanged 24,900");
  }

  @ParameterizedTest
  @ValueSource(strings = {"twice", "taken", "freed"})
  void aRepeatedKeyIsFoundWithItsFiles(String key) {
    assertThat(run(2, "diff {} {} -k {}", table + LAST_APPEND, table, key))
        .containsIgnoringCase("duplicate")
        .containsPattern(
            "parquet, row [12], .*parquet, row [124]|parquet, row 8, .*parquet, row 1");
  }
}
