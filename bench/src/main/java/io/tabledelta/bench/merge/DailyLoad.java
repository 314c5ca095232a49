package io.tabledelta.bench.merge;

import io.tabledelta.bench.harness.Contender;
import io.tabledelta.bench.harness.Expected;
import io.tabledelta.bench.harness.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One day's load of a customer dimension. Half of its changes are of Type 1, and half of Type 2.
 *
 * @param rows the source's rows, the new ones included
 * @param versions how many versions each key has beforehand
 */
record DailyLoad(String name, int rows, int added, int changed, int versions) {
  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);

  DailyLoad withRows(int count) {
    return new DailyLoad(
        name,
        count,
        (int) ((long) added * count / rows),
        (int) ((long) changed * count / rows),
        versions);
  }

  /** Loads the earlier days, and returns the last as a process that starts from a fresh copy. */
  Contender prepare(Path folder, Settings settings) throws IOException, InterruptedException {
    Path before = folder.resolve(name + "-before.db");
    Path database = folder.resolve(name + ".db");
    Path source = folder.resolve(name + ".csv");
    int known = rows - added;
    for (int day = 0; day < versions; day++) {
      write(source, known, day, 0);
      List<String> load =
          merge(settings, source, before, "--create", "--as-of=" + FIRST_DAY.plusDays(day));
      Process process =
          new ProcessBuilder(load)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      if (process.waitFor() != 0) {
        throw new IOException("Cannot prepare " + name);
      }
    }
    write(source, rows, versions - 1, changed);
    long moved = changed / 2;
    return new Contender(
        merge(settings, source, database, "--on-missing=expire", "--json"),
        () -> Files.copy(before, database, StandardCopyOption.REPLACE_EXISTING),
        new Expected(
            Map.of(
                "/new",
                (long) added,
                "/changedType1",
                changed - moved,
                "/changedType2",
                moved,
                "/unchanged",
                (long) known - changed,
                "/written/inserted",
                added + moved,
                "/written/updated",
                (long) changed)));
  }

  /**
   * Every customer moves each day. The last day's changes are spread evenly over the known ones.
   */
  private void write(Path file, int count, int day, int changes) throws IOException {
    int known = rows - added;
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
      out.println(
          "id,name,email,street,city,country,segment,balance,orders,active,joined_on,updated_at");
      for (int id = 0; id < count; id++) {
        long change = (id + 1L) * changes / known;
        boolean isChanged = id < known && change > (long) id * changes / known;
        out.println(
            String.join(
                ",",
                Integer.toString(id + 1),
                "Customer " + id,
                (isChanged && change % 2 == 1 ? "new." : "") + "customer" + id + "@example.com",
                (isChanged && change % 2 == 0 ? day + 2 : day + 1) + " Street " + id % 977,
                "City " + id % 311,
                "Country " + id % 23,
                "Segment " + id % 5,
                BigDecimal.valueOf(id * 7919L % 1_000_000, 2).toPlainString(),
                Integer.toString(id % 89),
                Boolean.toString(id % 3 > 0),
                FIRST_DAY.minusDays(id % 3000).toString(),
                FIRST_DAY.minusDays(id % 300) + " 12:34:" + (10 + id % 50)));
      }
    }
  }

  private static List<String> merge(
      Settings settings, Path source, Path database, String... options) {
    List<String> arguments =
        new ArrayList<>(List.of("merge", source.toString(), "--into", database + "#customer"));
    arguments.addAll(List.of("--key=id", "--type2=street,city"));
    arguments.addAll(List.of(options));
    return settings.tabledelta(arguments);
  }
}
