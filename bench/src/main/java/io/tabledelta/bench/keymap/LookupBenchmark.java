package io.tabledelta.bench.keymap;

import static io.tabledelta.bench.data.Format.literal;

import io.tabledelta.bench.diff.DuckDbPeer;
import io.tabledelta.bench.harness.Contender;
import io.tabledelta.bench.harness.Expected;
import io.tabledelta.bench.harness.Scoreboard;
import io.tabledelta.bench.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.duckdb.DuckDBDriver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Times whole {@code tabledelta keymap} and {@code lookup} processes. */
@Command(
    name = "keymap",
    mixinStandardHelpOptions = true,
    description =
        "Publishes a key map, and times lookups beside DuckDB's range join. --rows counts the facts; there are half as many keys.")
public final class LookupBenchmark implements Callable<Integer> {
  private static final int FACTS = 10_000_000;

  /** Each names the format of the facts and then, if it is another, that of the output. */
  private static final List<String> WORKLOADS =
      List.of("lookup-parquet", "lookup-csv", "lookup-parquet-csv", "lookup-csv-parquet");

  @Mixin private Settings settings = new Settings();

  @Override
  public Integer call() throws IOException, InterruptedException, SQLException {
    List<String> workloads = settings.select(WORKLOADS, name -> name);
    Star star = new Star(settings.data().path(), settings.rows(FACTS));
    new ProcessBuilder(settings.tabledelta(List.of("lookup", "--version"))).start().waitFor();
    Scoreboard scoreboard = settings.scoreboard("DuckDB");
    Path folder = Files.createTempDirectory("benchmark");
    try {
      Path keyMap = folder.resolve("customer.keymap");
      Expected published = new Expected(Map.of("/keys", (long) star.keys()));
      scoreboard.race(
          "publish",
          star.keys(),
          new Contender(settings.tabledelta(star.publishing(keyMap)), published),
          Optional.empty());
      for (String workload : workloads) {
        List<String> words = List.of(workload.split("-", -1));
        Path sales = star.sales(words.get(1));
        Path keyed = folder.resolve("keyed." + words.getLast());
        Contender.SetUp clear = () -> Files.deleteIfExists(keyed);
        Contender.Check check = _ -> star.verify(keyed);
        scoreboard.race(
            workload,
            star.facts(),
            new Contender(lookup(sales, keyMap, keyed), clear, check),
            Optional.of(new Contender(rangeJoin(sales, star.dimension(), keyed), clear, check))
                .filter(_ -> settings.withPeer()));
      }
    } finally {
      PathUtils.deleteDirectory(folder);
    }
    return scoreboard.finish(Map.of());
  }

  private List<String> lookup(Path sales, Path keyMap, Path keyed) {
    return settings.tabledelta(
        List.of(
            "lookup",
            sales.toString(),
            "--keymap",
            keyMap.toString(),
            "--at",
            "sold_at",
            "--to",
            keyed.toString()));
  }

  /** DuckDB is spared keeping the facts' order, which a lookup does. */
  private static List<String> rangeJoin(Path sales, Path dimension, Path keyed) {
    String join =
        """
        copy (select f.*, d.sk from %s f left join %s d on f.customer_id = d.customer_id
          and f.sold_at >= d.valid_from and f.sold_at < coalesce(d.valid_to, 'infinity')) to %s"""
            .formatted(literal(sales), literal(dimension), literal(keyed));
    return Settings.java(
        DuckDbPeer.class,
        DuckDBDriver.class,
        List.of("set preserve_insertion_order = false", join, "select 'done'"));
  }
}
