package io.tabledelta.cli;

import io.tabledelta.Internals;
import io.tabledelta.plan.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/**
 * The usual commands, on made-up tables. The launcher has the JVM watch them once, to learn which
 * classes to cache and which methods to compile at once. The samples would be too small for that.
 */
final class Training {
  static final int ROWS_THAT_WARM_UP = 100_000;
  private static final int FEW_ROWS = 500;

  /** The day whose table comes from another tool. */
  private static final int RESPELLED = 2;

  /** The day whose rows are all in another order. */
  private static final int SHUFFLED = 3;

  /** In batches of so few rows, the made-up tables are matched as far larger ones would be. */
  private static final int SMALL_BATCH = 128;

  private static final String HEADER = "id,email,city,note,amount,visits,active,since,seen";
  private static final List<String> CITIES =
      List.of("Oslo", "Buenos Aires", "", "Accra", "Tromsø", "\"Portland, Maine\"", "Hà Nội", "京都");
  private static final List<String> NOTES =
      List.of(
          "paid",
          "moved here from another branch in spring",
          "",
          "\"a \"\"regular\"\"\"",
          "new this year");

  private static final String TOTALS =
      "select city, sum(amount * visits) as total, max(since) as since, max(seen) as seen from t where active group by city";

  /** A slash after a space or an @ starts a path in the working folder. */
  private static final List<String> COMMANDS =
      List.of(
          "diff /large-old.csv /large-new.csv -k id",
          "diff /large-new.csv /large-old.csv -k email --ignore seen --json",
          "diff /large-old.csv /respelled.csv -k id --abs-tol amount=0.5 --exact",
          "diff /old.csv /new.csv -k id,email --ignore since --abs-tol 0.1",
          "diff /old.csv /new.csv --exact",
          "diff /old.csv /new.csv -k id --total amount --report /report.html",
          "diff /old.csv /new.csv -k id --type2 city --out /csv",
          "diff /empty.csv /large-old.csv --type id=integer --out /a --format parquet",
          "diff /empty.csv /large-new.csv --type id=integer --out /b --format parquet",
          "diff /empty.csv /shuffled.csv --type id=integer --out /c --format parquet",
          "diff /a/new.parquet /b/new.parquet -k id",
          "diff /a/new.parquet#@/totals.sql /large-new.csv#@/totals.sql -k city",
          "diff /old.csv /new.csv -k id --out /arrow --format arrow",
          "diff /arrow/new.arrow /arrow/deleted.arrow -k id",
          "diff /old.csv /new.csv -k id --out /jsonl --format jsonl",
          "diff /jsonl/new.jsonl /jsonl/deleted.jsonl -k id",
          "merge /old.csv --into /warehouse.db#customer -k id --type2 city --create",
          "merge /new.csv --into /warehouse.db#customer -k id --type2 city --on-missing expire",
          "merge /old.csv --into /warehouse.db#customer -k id --type2 city --partial --json");

  private static final List<String> COMMANDS_IN_SMALL_BATCHES =
      List.of(
          "diff /large-old.csv /shuffled.csv -k email",
          "diff /large-old.csv /shuffled.csv -k email --exact",
          "diff /a/new.parquet /c/new.parquet -k id",
          "diff /a/new.parquet /c/new.parquet -k email --exact");

  private Training() {}

  /** Works in the empty folder that the argument names. */
  public static void main(String[] arguments) throws IOException {
    run(Path.of(arguments[0]), new PrintWriter(Writer.nullWriter()));
    exit();
  }

  /** Starts and exits as any command does. */
  static void exit() {
    Main.main(new String[] {"--version"});
  }

  /** Carries on after a failure, which costs only the speed of that path. */
  static void run(Path folder, PrintWriter err) throws IOException {
    Files.write(folder.resolve("large-old.csv"), table(1, ROWS_THAT_WARM_UP, 0));
    Files.write(folder.resolve("large-new.csv"), table(1, ROWS_THAT_WARM_UP, 1));
    Files.write(folder.resolve("respelled.csv"), table(1, ROWS_THAT_WARM_UP, RESPELLED));
    Files.write(folder.resolve("shuffled.csv"), table(1, ROWS_THAT_WARM_UP, SHUFFLED));
    Files.write(folder.resolve("old.csv"), table(1, FEW_ROWS, 0));
    Files.write(folder.resolve("new.csv"), table(1, FEW_ROWS, 1));
    Files.write(folder.resolve("empty.csv"), table(1, 0, 0));
    Files.writeString(folder.resolve("totals.sql"), TOTALS);
    run(COMMANDS, folder, err);
    Settings small = new Settings();
    small.batchRows = SMALL_BATCH;
    Internals.withDefaults(small).run(() -> run(COMMANDS_IN_SMALL_BATCHES, folder, err));
  }

  static void run(List<String> commands, Path folder, PrintWriter err) {
    for (String command : commands) {
      String[] words =
          Stream.of(command.split(" "))
              .map(word -> word.replaceAll("(?<=^|@)/", Matcher.quoteReplacement(folder + "/")))
              .toArray(String[]::new);
      Main.run(words, new PrintWriter(Writer.nullWriter()), err);
    }
  }

  /** Each day has a few rows of its own and some changes, and half its rows in its own order. */
  static List<String> table(int firstId, int lastId, int day) {
    List<String> lines = new ArrayList<>(List.of(HEADER));
    for (int id = firstId; id <= lastId; id++) {
      String[] cells = row(id, id, day);
      if (id % 5 == 0) {
        int column = 2 + id / 5 % (cells.length - 2);
        cells[column] = row(id, id + day * 37, day)[column];
      }
      if (id % 97 != day) {
        lines.add(String.join(",", cells));
      }
    }
    Collections.shuffle(
        lines.subList(day == SHUFFLED ? 1 : (lastId - firstId + 1) / 2, lines.size()),
        new Random(day));
    return lines;
  }

  private static String[] row(int id, int value, int day) {
    String date = LocalDate.of(2024, 1, 1).plusDays(value % 1000).toString();
    String active = Boolean.toString(value % 2 == 0);
    boolean respells = day == RESPELLED;
    return new String[] {
      Integer.toString(id),
      "customer." + id + "@example.org",
      CITIES.get(value % CITIES.size()),
      NOTES.get(value / 3 % NOTES.size()),
      value % 50 == 0 ? "" : (value - 5000) + (respells ? ".2" + value % 7 + "00" : ".25"),
      Integer.toString(value % 300),
      respells ? active.toUpperCase(Locale.ROOT) : active,
      respells ? date.substring(8) + "." + date.substring(5, 7) + "." + date.substring(0, 4) : date,
      date + " 08:30:00"
    };
  }
}
