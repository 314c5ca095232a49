package io.tabledelta.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** As {@link Training}, for the caches of the runs that have the module {@code lake}. */
final class LakeTraining {
  private static final int APPENDED_ROWS = 20_000;

  /** What is done once for each file must be seen about as often as a table has files. */
  private static final int ROUNDS = 20;

  /** In these, % stands for a table format. */
  private static final List<String> LOADS =
      List.of(
          "merge /large-old.csv --into /% -k id --type2 city --create --table-format %",
          "merge /large-new.csv --into /% -k id --type2 city --on-missing expire",
          "diff /% /%#time=9999-01-01 -k id,valid_from --json",
          "diff /% /large-new.csv -k id --type2 city");

  /** The last two versions share their first file. */
  private static final List<String> VERSIONS =
      List.of(
          "merge /first.csv --into /% -k id --create --table-format %",
          "merge /appended.csv --into /% -k id", "merge /changed.csv --into /% -k id");

  /** In these, % stands for the last version but one, and then the table. */
  private static final List<String> DIFFS = List.of("diff % -k id --json", "diff % -k email");

  private LakeTraining() {}

  /**
   * Works in the folder that the first argument names. Alone, that trains on every command. Given a
   * table format, it trains on diffs of two versions; but if the table is missing, it only makes
   * that, so that the classes for writing stay out of the cache.
   */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    PrintWriter err = new PrintWriter(Writer.nullWriter());
    if (arguments.length == 1) {
      Training.run(folder, err);
      Stream.of("delta", "iceberg").forEach(format -> run(LOADS, format, folder, err));
    } else if (Files.exists(folder.resolve(arguments[1]))) {
      diffVersions(arguments[1], folder, err);
    } else {
      makeVersions(arguments[1], folder, err);
    }
    Training.exit();
  }

  static void makeVersions(String format, Path folder, PrintWriter err) throws IOException {
    Files.write(
        folder.resolve("first.csv"),
        Training.table(APPENDED_ROWS + 1, Training.ROWS_THAT_WARM_UP, 0));
    Files.write(folder.resolve("appended.csv"), Training.table(1, APPENDED_ROWS, 0));
    Files.write(folder.resolve("changed.csv"), Training.table(1, APPENDED_ROWS, 1));
    run(VERSIONS, format, folder, err);
  }

  static void diffVersions(String format, Path folder, PrintWriter err) {
    String older =
        format.equals("delta") ? "/delta#version=1" : "/iceberg/metadata/v2.metadata.json";
    for (int round = 0; round < ROUNDS; round++) {
      run(DIFFS, older + " /" + format, folder, err);
    }
  }

  private static void run(List<String> commands, String filling, Path folder, PrintWriter err) {
    Training.run(commands.stream().map(line -> line.replace("%", filling)).toList(), folder, err);
  }
}
