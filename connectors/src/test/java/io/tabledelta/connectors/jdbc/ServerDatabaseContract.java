package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.column.Rows;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a database behind a connection must do besides. */
@Tag("slow")
abstract class ServerDatabaseContract extends MergeContract {
  @Test
  void otherWritersWaitForALoad() throws Exception {
    execute("create table t (id int primary key)", "insert into t values (1)");
    CompletableFuture<Void> writer;
    try (Load load = table("t").begin(run, Access.WRITE)) {
      writer = CompletableFuture.runAsync(() -> execute("insert into t values (7)"));
      Thread.sleep(200);
      assertThat(lines(load.read())).containsExactly("1");
      assertThat(writer).isNotDone();
    }
    writer.get(30, TimeUnit.SECONDS);
    assertThat(read("t")).containsExactly("1", "7");
  }

  @Test
  void aFailureAmongTheRowsEndsTheLoad() {
    execute("create table t (id int)");
    assertThatThrownBy(
            () ->
                load(
                    "t",
                    load -> {
                      Rows rows = rows(fields(load, "id"), 1);
                      Iterable<Rows> failing =
                          () ->
                              IntStream.of(1, 0)
                                  .mapToObj(divisor -> 1 / divisor > 0 ? rows : null)
                                  .iterator();
                      return List.of(
                          new Edit(
                              Action.INSERT, List.of(), fields(load, "id"), List.of(), 1, failing));
                    }))
        .isInstanceOf(ArithmeticException.class);
    assertThat(read("t")).isEmpty();
  }

  @Test
  void aDroppedConnectionLeavesTheLoadWholeOrAbsentAndSaysWhatIsKnown() throws Exception {
    assumeTrue(
        !base.startsWith("jdbc:sqlserver:"), "the link cannot read what SQL Server encrypts");
    KilledLoad.merge(uniformSource("old"), table("d")).asOf("2024-01-01").run();
    List<String> before = read("d");
    try (FrailLink link = new FrailLink(base)) {
      Destination frail = Databases.table(link.url(), "d");
      Merge merge = KilledLoad.merge(uniformSource("new"), frail);
      link.dropAt("old_value", false);
      assertThatThrownBy(() -> TableDelta.diff(frail, frail).run())
          .hasMessageStartingWith("Cannot read");
      for (String text : List.of("old_value", "new_value")) {
        link.dropAt(text, false);
        assertThatThrownBy(merge::run).hasMessageContaining("rolled back");
      }
      for (boolean isDelivered : List.of(false, true)) {
        assertThat(read("d").equals(before)).isTrue();
        link.dropAt(null, false);
        assertThatThrownBy(() -> merge.run(_ -> link.dropAt("COMMIT", isDelivered)))
            .hasMessageContaining("unknown");
      }
    }
    assertThat(KilledLoad.merge(uniformSource("new"), table("d")).run().written())
        .isEqualTo(NOTHING);
  }

  @Test
  void aValueThatTheColumnWouldCutStopsTheLoad() throws IOException {
    execute("create table d (k int primary key, v varchar(4))");
    Merge merge = TableDelta.merge(csv("k,v", "1,fits", "2,too long"), table("d"));
    assertThatThrownBy(merge::run).hasMessageContaining("too long").hasMessageContaining("line 3");
    assertThat(read("d")).isEmpty();
  }

  @Test
  void aWrongPasswordIsNeitherAcceptedNorShown() {
    Table table =
        Databases.table(base.replaceFirst("password=[^&;]*", "password=wr0ng#secret"), "t");
    assertThat(table.name()).contains("password=***").endsWith("#t").doesNotContain("secret");
    assertThatThrownBy(() -> table.open(run))
        .hasMessageContaining("Check the URL, the password")
        .satisfies(
            failure ->
                assertThat(Throwables.getStackTrace(failure)).doesNotContain("wr0ng", "secret"));
  }
}
