package io.tabledelta.bench.merge;

import io.tabledelta.bench.harness.Scoreboard;
import io.tabledelta.bench.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Times whole {@code tabledelta merge} processes that load a Type 2 dimension in SQLite. */
@Command(
    name = "merge",
    description = "Times loads of a customer dimension in SQLite.",
    mixinStandardHelpOptions = true)
public final class MergeBenchmark implements Callable<Integer> {
  private static final List<DailyLoad> LOADS =
      List.of(
          new DailyLoad("three-rows", 3, 1, 1, 1),
          new DailyLoad("few-changed", 15_481, 100, 128, 1),
          new DailyLoad("most-changed", 15_481, 100, 15_300, 1),
          new DailyLoad("one-version", 200_000, 2000, 6000, 1),
          new DailyLoad("ten-versions", 200_000, 2000, 6000, 10));

  private static final Map<String, String> BASELINES =
      new TreeMap<>(
          Map.of(
              "few-changed",
              "three-rows",
              "most-changed",
              "three-rows",
              "ten-versions",
              "one-version"));

  @Mixin private Settings settings = new Settings();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Scoreboard scoreboard = settings.scoreboard("No peer");
    Path folder = Files.createTempDirectory("benchmark");
    try {
      for (DailyLoad defined : settings.select(LOADS, DailyLoad::name)) {
        DailyLoad load = defined.withRows(settings.rows(defined.rows()));
        scoreboard.race(load.name(), load.rows(), load.prepare(folder, settings), Optional.empty());
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    return scoreboard.finish(BASELINES);
  }
}
