package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Rows;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest extends ServerDatabaseContract {
  @Override
  String newDatabase() throws Exception {
    return Servers.newDatabase("postgresql");
  }

  @Override
  String textIgnoringCase() {
    execute(
        "create collation any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    return "text collate any_case";
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      numeric        | 'NaN'                      | NaN
      numeric        | '-Infinity'                | -Infinity
      numeric        | 70000000000000000000001.50 | 70000000000000000000001.50
      numeric        | -0.0000000001230           | -0.0000000001230
      numeric        | 100000000                  | 100000000
      numeric        | 0                          | 0
      numeric(9,2)   | 'NaN'                      | NaN
      numeric(18,1)  | -99999999999999999.9       | -99999999999999999.9
      numeric(17,17) | 0.00000000000000001        | 0.00000000000000001
      numeric(5,-2)  | 12300                      | 12300
      money          | '-92233720368547758.08'    | -92233720368547758.08
      float8         | 'NaN'                      | NaN
      float4         | '-Infinity'                | -Infinity
      date           | 'infinity'                 | Infinity
      date           | '4713-01-01 BC'            | -4712-01-01
      time(3)        | '24:00'                    | 24:00:00
      timestamp(0)   | '-infinity'                | -Infinity
      timestamp(2)   | '1969-12-31 23:59:59.99'   | 1969-12-31 23:59:59.990
      timestamptz    | '2024-01-01 12:00+02'      | 2024-01-01 10:00:00Z
      timetz         | '12:00+02'                 | 12:00:00+02
      interval       | '1 month 2 hours'          | 1 mon 02:00:00
      jsonb          | '{"b":1,"a":[]}'           | {"a": [], "b": 1}
      xml            | '<a>1</a>'                 | <a>1</a>
      varchar(3)[]   | '{a,NULL,"b c"}'           | {a,NULL,"b c"}
      bit(3)         | '101'                      | 101
      inet           | '10.0.0.0/8'               | 10.0.0.0/8
      point          | '(0.1,2)'                  | (0.1,2)
      oid            | 4294967295                 | 4294967295
      char(4)        | 'k9'                       | k9
      mood           | 'sad'                      | sad
      price          | 8.5                        | 8.50
      """)
  void typesComeBackExactly(String type, String literal, String expected) {
    execute("create type mood as enum ('sad', 'glad')", "create domain price as numeric(6,2)");
    assertRoundTrip(type, literal, expected);
  }

  @Test
  void columnsSayWhatTheyCannotHold() {
    execute("create type mood as enum ('sad', 'glad')");
    assertThat(refusal("text", "a\0b")).contains("NUL");
    assertThat(refusal("text", "123456789\0")).contains("NUL");
    assertThat(refusal("text", "é\1 and 12345678")).isNull();
    assertThat(refusal("mood", "mad")).contains("only sad, glad");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\0b", "\"a, long and quoted\0b\"", "\"\0\""})
  void aNulInAFileIsABadRow(String cell) throws IOException {
    execute("create table d (k int primary key, v text)");
    Merge merge =
        TableDelta.merge(csv("k,v", "1,a", "2," + cell, "3," + "z".repeat(300)), table("d"));
    assertThatThrownBy(merge::run)
        .hasMessageContainingAll("line 3", "cannot hold the character NUL");
  }

  @Test
  void parallelScansShareOneSnapshot() {
    execute(
        "create table t as select i as id, repeat('x', 1000) as pad from generate_series(1, 30000) i");
    try (TableReader reader = table("t").open(run)) {
      execute("delete from t where id % 2 = 0");
      assertThat(reader.splits(new int[] {0})).hasSizeGreaterThan(2);
      assertThat(
              scan(reader, new int[] {0}).stream().flatMap(rows -> lines(rows).stream()).toList())
          .hasSize(30_000)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void twoScansOnThisMachineShareItsCores() {
    execute(
        "create table t as select i as id, repeat('x', 1000) as pad from generate_series(1, 30000) i");
    List<TableReader> readers =
        Stream.generate(() -> table("t").open(run)).limit(run.workers().threads()).toList();
    try {
      assertThat(readers.getFirst().splits(new int[] {0})).hasSize(1);
      assertThat(scan(readers.getFirst(), new int[] {0}).stream().mapToInt(Rows::size).sum())
          .isEqualTo(30_000);
    } finally {
      readers.forEach(TableReader::close);
    }
  }

  @Test
  void aScanGoesOnAfterANoticeAndStopsAtAnError() {
    execute(
        """
        create function noisy(i int) returns int language plpgsql as $$ begin
          if i % 3 = 0 then raise warning 'at %', i; end if;
          return i * 100 / (100 - i) * 0 + i; end $$""");
    assertThat(read("(select noisy(i) from generate_series(1, 9) i)"))
        .containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9");
    assertThatThrownBy(() -> read("(select noisy(i) from generate_series(1, 200) i)"))
        .hasMessageContaining("division by zero");
  }

  @Test
  void rowsOfPartitionsAreToldApart() {
    execute(
        "create table t (id int) partition by list (id)",
        "create table one partition of t for values in (1)",
        "create table two partition of t for values in (2)",
        "insert into t values (1), (2)");
    try (Load load = table("t").begin(run, Access.WRITE)) {
      int[] rowId = load.schema().columnsWith(Trait.ROW_ID);
      List<Rows> first =
          scan(load.read(fields(load, "id"), List.of(rows(fields(load, "id"), 1))), rowId);
      load.apply(
          List.of(
              new Edit(
                  Action.DELETE,
                  load.schema().select(rowId).fields(),
                  List.of(),
                  List.of(),
                  1,
                  first)));
      load.commit();
    }
    assertThat(read("t")).containsExactly("2");
  }

  @Test
  void aSequenceMovesPastTheValuesThatWereGiven() {
    execute("create table t (id int generated always as identity, v int)");
    load("t", load -> List.of(insert(load, "id,v", 7, 1), insert(load, "v", 2)));
    assertThat(read("t")).containsExactly("7|1", "8|2");
  }

  @Test
  void aDeferredConstraintIsAKnownFailure() {
    execute("create table t (id int unique deferrable initially deferred)");
    assertThatThrownBy(() -> load("t", load -> List.of(insert(load, "id", 1, 1))))
        .isExactlyInstanceOf(TableDeltaException.class);
    assertThat(read("t")).isEmpty();
  }

  @Test
  void equalBytesOfDifferentTypesAreNotEqualValues() {
    execute(
        "create table a as select 1 as k, 0::int8 as v",
        "create table b as select 1 as k, '2000-01-01'::timestamp as v",
        "create table c as select 1 as k, 0::int4 as v");
    assertThat(TableDelta.diff(table("a"), table("b")).key("k").run().count(ChangeKind.UNCHANGED))
        .isZero();
    assertThat(TableDelta.diff(table("a"), table("c")).key("k").run().count(ChangeKind.UNCHANGED))
        .isOne();
  }
}
