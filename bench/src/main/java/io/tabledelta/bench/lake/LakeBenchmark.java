package io.tabledelta.bench.lake;

import static java.util.stream.Collectors.joining;

import io.tabledelta.bench.data.Column;
import io.tabledelta.bench.data.Counts;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Side;
import io.tabledelta.bench.diff.DuckDbJoin;
import io.tabledelta.bench.diff.DuckDbPeer;
import io.tabledelta.bench.harness.Contender;
import io.tabledelta.bench.harness.Expected;
import io.tabledelta.bench.harness.Measurement;
import io.tabledelta.bench.harness.Scoreboard;
import io.tabledelta.bench.harness.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.duckdb.DuckDBDriver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Times whole processes on tables that Spark wrote: 100 files, each with a range of keys. */
@Command(
    name = "lake",
    description = "Times diffs and loads of Delta and Iceberg tables. Downloads Spark.",
    mixinStandardHelpOptions = true)
public final class LakeBenchmark implements Callable<Integer> {
  private static final List<String> WORKLOADS =
      List.of("delta-versions", "delta-type2", "iceberg-versions", "iceberg-type2");
  private static final int FILES = 100;

  @Mixin private Settings settings = new Settings();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Pair pair = Pair.customers(settings.rows(5_000_000));
    Scoreboard scoreboard = settings.scoreboard("Peer");
    List<String> chosen = settings.select(WORKLOADS, name -> name);
    for (String format : chosen.stream().map(name -> name.split("-", 2)[0]).distinct().toList()) {
      Path folder = Files.createTempDirectory("benchmark");
      try (SparkSession spark = new SparkSession(format, folder)) {
        Lake lake = new Lake(settings, pair, format, folder, spark);
        lake.create();
        if (chosen.contains(format + "-versions")) {
          lake.raceVersions(scoreboard);
        }
        if (chosen.contains(format + "-type2")) {
          lake.raceLoad(scoreboard);
        }
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    }
    return scoreboard.finish(Map.of());
  }

  private record Lake(
      Settings settings, Pair pair, String format, Path folder, SparkSession spark) {
    private String table() {
      return folder.resolve("customers").toString();
    }

    void create() throws IOException, InterruptedException {
      for (Side side : Side.values()) {
        spark.sql(
            "CREATE TEMPORARY VIEW %s_rows USING parquet OPTIONS (path '%s')"
                .formatted(side, settings.data().file(pair, side, Format.PARQUET)));
      }
      create("customers", "true", FILES);
      trainCache("merge", "--table-format=delta", "--version");
      trainCache("diff", table(), table(), "--version");
    }

    /** Has the launcher make its start-up cache for such commands now, not in the first timing. */
    private void trainCache(String... arguments) throws IOException, InterruptedException {
      new ProcessBuilder(settings.tabledelta(List.of(arguments)))
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .waitFor();
    }

    private void create(String name, String condition, int files) throws IOException {
      spark.sql(
          """
          CREATE TABLE %s USING %s AS SELECT /*+ REPARTITION_BY_RANGE(%d, id) */ *,
            TIMESTAMP_NTZ'2024-01-01' AS valid_from, CAST(NULL AS TIMESTAMP_NTZ) AS valid_to, true AS is_current
          FROM old_rows WHERE %s"""
              .formatted(name, format, files, condition));
    }

    private String firstVersion() throws IOException {
      return format.equals("delta")
          ? "0"
          : spark
              .sql("SELECT snapshot_id FROM customers.snapshots WHERE parent_id IS NULL")
              .getFirst();
    }

    private void restore() throws IOException {
      spark.sql(
          (format.equals("delta")
                  ? "RESTORE customers TO VERSION AS OF %s"
                  : "CALL lake.system.set_current_snapshot('customers', %sL)")
              .formatted(firstVersion()));
    }

    /** The call that reads the table's present files in DuckDB. */
    private String files() throws IOException {
      return spark.sql("SELECT DISTINCT input_file_name() FROM customers").stream()
          .map(file -> "'" + file.replaceFirst("^file:/*", "/") + "'")
          .collect(joining(", ", "read_parquet([", "])"));
    }

    /** A diff of two versions that differ in one file, beside DuckDB's join of all their files. */
    void raceVersions(Scoreboard scoreboard) throws IOException {
      String older = files();
      long changed = pair.rows() / FILES / 2;
      spark.sql(
          "UPDATE customers SET city = 'Elsewhere' WHERE id < %s + %d"
              .formatted(spark.sql("SELECT MIN(id) FROM customers").getFirst(), changed));
      Expected expected =
          new Expected(Map.of("/changedType1", changed, "/unchanged", pair.rows() - changed));
      List<String> diff =
          List.of("diff", table() + "#version=" + firstVersion(), table(), "-k", "id", "--json");
      List<String> join = List.of(new DuckDbJoin(pair, older, files()).counts());
      scoreboard.race(
          format + "-versions",
          pair.rows(),
          new Contender(settings.tabledelta(diff), expected),
          Optional.of(
                  new Contender(
                      Settings.java(DuckDbPeer.class, DuckDBDriver.class, join), expected))
              .filter(_ -> settings.withPeer()));
    }

    /** A Type 2 load, beside one MERGE in a session that has run it on a tenth of the rows. */
    void raceLoad(Scoreboard scoreboard) throws IOException {
      String tracked = pair.shape().values().stream().map(Column::name).collect(joining(","));
      String options = "-k id --on-missing expire --as-of 2024-02-01 --json --type2 " + tracked;
      Path source = settings.data().file(pair, Side.NEW, Format.PARQUET);
      List<String> merge = new ArrayList<>(List.of("merge", source.toString(), "--into", table()));
      merge.addAll(List.of(options.split(" ", -1)));
      Contender ours = new Contender(settings.tabledelta(merge), this::restore, _ -> verifyLoad());
      if (settings.withPeer()) {
        create("warm_up", "id % 10 = 0", FILES / 10);
        spark.sql(merge("warm_up", "(SELECT * FROM new_rows WHERE id % 10 = 0)"));
      }
      Callable<Measurement> peer =
          () -> {
            restore();
            long start = System.nanoTime();
            spark.sql(merge("customers", "new_rows"));
            double seconds = (System.nanoTime() - start) / 1e9;
            verifyLoad();
            return new Measurement(seconds, 0, 0);
          };
      scoreboard.raceWith(
          format + "-type2", pair.rows(), ours, Optional.of(peer).filter(_ -> settings.withPeer()));
    }

    /** The usual form: a changed row comes twice, to end its version and to start the next. */
    private String merge(String table, String source) {
      String differs =
          pair.shape().values().stream()
              .map(column -> "NOT d.%s <=> s.%1$s".formatted(column.name()))
              .collect(joining(" OR ", "(", ")"));
      List<String> names = pair.shape().columns().stream().map(Column::name).toList();
      return """
          MERGE INTO %1$s d USING (
            SELECT id AS sought, * FROM %2$s
            UNION ALL SELECT NULL, s.* FROM %2$s s JOIN %1$s d ON d.id = s.id AND d.is_current WHERE %3$s) s
          ON d.id = s.sought AND d.is_current
          WHEN MATCHED AND %3$s THEN UPDATE SET valid_to = %6$s, is_current = false
          WHEN NOT MATCHED THEN INSERT (%4$s, valid_from, valid_to, is_current) VALUES (s.%5$s, %6$s, NULL, true)
          WHEN NOT MATCHED BY SOURCE AND d.is_current THEN UPDATE SET valid_to = %6$s, is_current = false"""
          .formatted(
              table,
              source,
              differs,
              String.join(", ", names),
              String.join(", s.", names),
              "TIMESTAMP_NTZ'2024-02-01'");
    }

    private void verifyLoad() throws IOException {
      Counts counts = pair.counts();
      String expected =
          (pair.rows() + counts.added() + counts.changed())
              + ","
              + (counts.changed() + counts.deleted());
      String found =
          spark.sql("SELECT COUNT(*), COUNT_IF(NOT is_current) FROM customers").getFirst();
      if (!found.equals(expected)) {
        throw new IllegalStateException("Rows and ended rows are " + found + ", not " + expected);
      }
    }
  }
}
