package io.tabledelta.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.bench.diff.DuckDbJoin;
import io.tabledelta.bench.harness.Expected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DataFolderTest {
  private static final Pair PAIR = Pair.customers(20_000);

  @TempDir Path folder;

  @Test
  void givesTheSameBytesEveryTime() throws IOException {
    Path first = new DataFolder(folder.resolve("a")).file(PAIR, Side.NEW, Format.CSV);
    Path second = new DataFolder(folder.resolve("b")).file(PAIR, Side.NEW, Format.CSV);

    assertThat(first).hasSameBinaryContentAs(second);
  }

  @Test
  void shufflingChangesOnlyTheOrder() throws IOException {
    DataFolder data = new DataFolder(folder);
    List<String> ordered = Files.readAllLines(data.file(PAIR, Side.NEW, Format.CSV));
    List<String> shuffled =
        Files.readAllLines(data.file(PAIR.with(Twist.SHUFFLED), Side.NEW, Format.CSV));

    assertThat(shuffled.equals(ordered)).isFalse();
    assertThat(shuffled.stream().sorted().toList()).isEqualTo(ordered.stream().sorted().toList());
  }

  @Test
  void churnIsAsAsked() {
    Counts counts = Pair.customers(1_000_000).counts();

    assertThat(counts.added()).isEqualTo(10_000);
    assertThat(counts.deleted()).isBetween(9_500L, 10_500L);
    assertThat(counts.changed()).isBetween(29_000L, 31_000L);
    assertThat(counts.changedCells()).hasSize(11);
  }

  @ParameterizedTest
  @EnumSource
  void duckDbFindsThePromisedCounts(Twist twist) throws Exception {
    Pair pair = PAIR.with(twist);
    String query = new DuckDbJoin(pair, scan(pair, Side.OLD), scan(pair, Side.NEW)).counts();

    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement();
        ResultSet answer = statement.executeQuery(query)) {
      assertThat(answer.next()).isTrue();
      Expected.of(pair.counts()).verify(answer.getString(1));
    }
  }

  private String scan(Pair pair, Side side) throws IOException {
    return pair.readCsv(side, new DataFolder(folder).file(pair, side, Format.CSV));
  }
}
