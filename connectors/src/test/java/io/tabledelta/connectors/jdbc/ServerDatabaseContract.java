package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Rows;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Table;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a database behind a connection must do besides. */
@Tag("slow")
abstract class ServerDatabaseContract extends DatabaseContract {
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
