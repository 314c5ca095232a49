package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.jdbc.sql.TableName;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every database that can be loaded must do. */
abstract class DatabaseContract extends DatabaseFixture {
  private static final Field ID = new Field("id", ColumnType.BIGINT);
  private static final Field NAME = new Field("name", ColumnType.TEXT);

  /** The definition of a text column whose collation ignores letter case. */
  abstract String textIgnoringCase();

  static Stream<Object[]> extremes() {
    return Stream.of(
        values(ColumnType.BOOLEAN, true, false),
        values(ColumnType.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE, 0, 9007199254740993L),
        values(ColumnType.integer(16), -32768, 32767),
        values(ColumnType.decimal(9, 4), decimals("-0.42", "99999.9999", "0", "0.0001", "10000")),
        values(ColumnType.decimal(18, 2), decimals("-9999999999999999.99", "0.10", "1234.50")),
        values(
            ColumnType.decimal(18, 18), decimals("0.999999999999999999", "-0.000000000000000001")),
        values(
            ColumnType.decimal(38, 10),
            decimals("-9999999999999999999999999999.9999999999", "0.0000000001", "7.0000000000")),
        values(ColumnType.FLOAT, Float.MAX_VALUE, Float.MIN_NORMAL, 0.1f, 1.2345678f),
        values(
            ColumnType.DOUBLE,
            Double.MAX_VALUE,
            -Double.MIN_NORMAL,
            0.30000000000000004,
            2.00000011,
            1e23),
        values(
            ColumnType.DATE,
            LocalDate.of(1, 1, 1),
            LocalDate.of(1582, 10, 10),
            LocalDate.of(9999, 12, 31)),
        values(ColumnType.time(6), LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
        values(
            ColumnType.timestamp(6),
            LocalDateTime.parse("0001-01-01T00:00"),
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            LocalDateTime.parse("2024-10-06T02:15:00.001"),
            LocalDateTime.parse("9999-12-31T23:59:59.999999")),
        values(ColumnType.timestamp(3), LocalDateTime.parse("1900-01-01T09:00:00.250")),
        values(
            ColumnType.instant(6),
            Instant.parse("2024-06-01T12:00:00.001Z"),
            Instant.parse("1901-01-01T00:00:00Z"),
            Instant.parse("9999-12-31T00:00:00Z")),
        values(
            ColumnType.TEXT,
            "",
            " a ",
            "null",
            "\\N",
            "tab\tline\r\n\\ \"'",
            "é€😀",
            "?",
            "x".repeat(70_000)),
        values(ColumnType.text(3), "😀😀😀", "a  "),
        values(ColumnType.fixedText(4), "k9", "", "abcd"),
        values(ColumnType.UUID, "00112233-4455-6677-8899-aabbccddeeff"),
        values(ColumnType.JSON, "{\"a\": [1, 2.50, null]}", "7"),
        values(ColumnType.BINARY, new byte[0], new byte[] {0, -1, -2, 9, 10, 13, 92, 39}),
        values(ColumnType.OTHER, "<a>1</a>"));
  }

  static Object[] values(ColumnType type, Object... values) {
    return new Object[] {type, values};
  }

  static Object[] decimals(String... numbers) {
    return Stream.of(numbers).map(BigDecimal::new).toArray();
  }

  /** Goes in once directly and once through a stage, and comes back both by name and by query. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("extremes")
  void createdColumnsGiveEveryValueBack(ColumnType type, Object[] values) {
    Field field = new Field("v", type);
    List<Object> inserts = new ArrayList<>(Arrays.asList(-1, null));
    List<Object> copies = new ArrayList<>(Arrays.asList(-1, -2, null));
    List<Object> expected = new ArrayList<>(Arrays.asList(-1, null, -2, null));
    for (int i = 0; i < values.length; i++) {
      inserts.addAll(List.of(i, values[i]));
      copies.addAll(List.of(-1, 100 + i, values[i]));
      expected.addAll(List.of(i, values[i], 100 + i, values[i]));
    }
    create("t", Schema.of(ID, field, NAME), load -> insert(load, "id,v", inserts.toArray()));
    load("t", load -> List.of(edit(load, Action.COPY, "id", "id,v", "name", copies.toArray())));

    List<String> lines =
        lines(rows(List.of(ID, field), expected.toArray())).stream().sorted().toList();
    assertThat(read("(select id, v from t)"))
        .isEqualTo(lines.stream().map(this::asQueried).toList());
    assertThat(read("t"))
        .containsExactlyInAnyOrderElementsOf(lines.stream().map(line -> line + "|null").toList());
  }

  /** A row as a query gives it, where only a table's catalogue tells some types apart. */
  String asQueried(String line) {
    return line;
  }

  void create(String name, Schema schema, Function<Load, Edit> rows) {
    try (Load load = table(name).begin(run, Access.CREATE)) {
      assertThat(load.schema()).isNull();
      load.create(schema, List.of(schema.field(0).name()));
      assertThat(lines(load.read())).isEmpty();
      load.apply(List.of(rows.apply(load)));
      load.commit();
    }
  }

  @Test
  void editsSeeTheTableAsItWasReadAndMatchNulls() {
    execute(
        "create table t (a int, b varchar(9), v varchar(9), kept varchar(9))",
        "insert into t values (1, 'x', 'old', 'k1'), (1, null, 'old', 'k2'), (null, null, 'old', 'k3'), (2, 'x', 'old', 'k4'), (3, 'x', 'old', 'k5')");
    long[] counts =
        load(
            "t",
            load ->
                List.of(
                    edit(
                        load,
                        Action.UPDATE,
                        "a,b",
                        "v,kept",
                        "",
                        1,
                        null,
                        "ended",
                        "-",
                        null,
                        null,
                        "ended",
                        "-"),
                    edit(load, Action.DELETE, "a,b", "", "", 2, "x"),
                    edit(
                        load,
                        Action.COPY,
                        "a,b",
                        "v",
                        "a,b,kept",
                        1,
                        null,
                        "copy",
                        null,
                        null,
                        "copy"),
                    insert(load, "a,v", 1, "new"),
                    edit(load, Action.UPDATE_ALL, "a", "b", "", 1, "all")));
    assertThat(counts).containsExactly(2, 1, 2, 1, 4);
    assertThat(read("t"))
        .containsExactly(
            "1|all|copy|k2",
            "1|all|ended|-",
            "1|all|new|null",
            "1|all|old|k1",
            "3|x|old|k5",
            "null|null|copy|k3",
            "null|null|ended|-");
  }

  @Test
  void rowIdsNameRows() {
    execute("create table t (id int primary key, v int)", "insert into t values (1, 1), (2, 2)");
    try (Load load = table("t").begin(run, Access.WRITE)) {
      Schema schema = load.schema();
      int[] rowId = schema.columnsWith(Trait.ROW_ID);
      List<Field> match = schema.select(rowId).fields();
      assertThat(match).isNotEmpty();
      load.apply(
          List.of(
              new Edit(Action.DELETE, match, List.of(), List.of(), 2, scan(load.read(), rowId))));
      load.commit();
    }
    assertThat(read("t")).isEmpty();
  }

  @Test
  void identitiesCountUpInTheOrderOfTheRows() {
    Schema schema =
        Schema.of(NAME, new Field("sk", ColumnType.BIGINT, Trait.PRIMARY_KEY, Trait.IDENTITY));
    create("t", schema, load -> insert(load, "name", "c", "a", "b"));
    assertThat(read("t")).containsExactly("a|2", "b|3", "c|1");
    load("t", load -> List.of(insert(load, "name,sk", "unknown", -1)));
    try (Load load = table("t").begin(run, Access.READ)) {
      Field key = fields(load, "sk").getFirst();
      assertThat(key.traits()).contains(Trait.IDENTITY, Trait.PRIMARY_KEY, Trait.NOT_NULL);
      Rows greatest = rows(List.of(key));
      load.readGreatest(key, greatest.column(0));
      assertThat(lines(greatest)).containsExactly("3");
    }
    assertThat(read("t")).contains("unknown|-1");
  }

  @Test
  void theCatalogueGivesTraits() {
    execute(
        "create table t (id int primary key, code int not null unique, d int default 5, "
            + "name %s, twice %s)".formatted(textIgnoringCase(), generatedAs("id * 2")));
    try (Load load = table("T").begin(run, Access.READ)) {
      List<Field> fields = fields(load, "id,code,d,name,twice");
      assertThat(fields.get(0).traits())
          .contains(Trait.PRIMARY_KEY)
          .doesNotContain(Trait.HAS_DEFAULT);
      assertThat(fields.get(1).traits()).containsExactlyInAnyOrder(Trait.NOT_NULL, Trait.UNIQUE);
      assertThat(fields.get(2).traits()).containsExactly(Trait.HAS_DEFAULT);
      assertThat(fields.get(3).traits()).contains(Trait.IGNORES_CASE);
      assertThat(fields.get(4).traits()).contains(Trait.GENERATED);
    }
  }

  String generatedAs(String expression) {
    return "int generated always as (" + expression + ") stored";
  }

  @Test
  void keysThatTheCollationFindsEqualAreRefused() {
    execute(
        "create table t (k %s, ended int)".formatted(textIgnoringCase()),
        "insert into t values ('a', null), ('b', 1)");
    try (Load load = table("t").begin(run, Access.WRITE)) {
      load.apply(List.of(insert(load, "k", "B")));
      load.requireDistinct(fields(load, "k"), rows(fields(load, "ended"), null, 9));
      assertThatThrownBy(() -> load.requireDistinct(fields(load, "k"), rows(List.of())))
          .hasMessageFindingMatch("two current rows for the key [bB]:");
    }
  }

  @Test
  void onlyTheRowsOfGivenKeysAreRead() {
    execute(
        "create table t (a int, b varchar(9))",
        "insert into t values (1, 'x'), (1, 'y'), (1, null), (2, 'x'), (null, null)");
    try (Load load = table("t").begin(run, Access.WRITE)) {
      List<Field> key = fields(load, "a,b");
      assertThat(lines(load.read(key, List.of(rows(key, 1, "x", 1, "x", 1, null, 7, "z")))))
          .containsExactly("1|null", "1|x");
      assertThat(lines(load.read(key, List.of()))).isEmpty();
    }
  }

  @Test
  void aWrongCountOrABrokenConstraintUndoesEverything() {
    execute(
        "create table t (id int primary key, v int check (v < 9))", "insert into t values (1, 1)");
    assertThatThrownBy(
            () ->
                load(
                    "t",
                    load ->
                        List.of(
                            insert(load, "id,v", 2, 2),
                            edit(load, Action.UPDATE, "id", "v", "", 7, 7))))
        .hasMessageContaining("should update 1 rows affected 0");
    for (Object[] bad : new Object[][] {{2, 2, 1, 1}, {2, 2, 3, 9}}) {
      assertThatThrownBy(
              () ->
                  load(
                      "t",
                      load ->
                          List.of(
                              edit(load, Action.UPDATE, "id", "v", "", 1, 5),
                              insert(load, "id,v", bad))))
          .isExactlyInstanceOf(TableDeltaException.class)
          .hasMessageStartingWith("Cannot write");
    }
    assertThat(read("t")).containsExactly("1|1");
  }

  @Test
  void aLoadThatIsNotCommittedLeavesNoTableOrColumn() {
    execute("create table t (id int)");
    try (Load load = table("made").begin(run, Access.CREATE)) {
      load.create(Schema.of(ID), List.of("id"));
      load.apply(List.of(insert(load, "id", 1)));
    }
    try (Load load = table("t").begin(run, Access.WRITE)) {
      load.addColumns(List.of(NAME));
      assertThat(lines(load.read())).isEmpty();
      load.apply(List.of(insert(load, "id,name", 1, "a")));
    }
    assertThat(Databases.tables(base, "*")).containsExactly("t");
    assertThat(types("t")).hasSize(1);
    assertThat(read("t")).isEmpty();
  }

  @Test
  void aDeleteThatWouldCascadeIsRefused() {
    execute(
        "create table t (id int primary key)",
        "create table facts (id int, foreign key (id) references t (id) on delete cascade)",
        "insert into t values (1)",
        "insert into facts values (1)");
    assertThatThrownBy(() -> load("t", load -> List.of(edit(load, Action.DELETE, "id", "", "", 1))))
        .hasMessageContaining("would cascade to facts");
    assertThat(read("facts")).containsExactly("1");
  }

  @Test
  void anyNameIsJustANameAndAnyValueJustAValue() {
    execute("create table t (id int)");
    String odd = "a\"; drop table t --`] ?{d %s $1 \\'";
    String fragment = new TableName("", odd).toString();
    Schema schema =
        Schema.of(new Field(odd, ColumnType.TEXT), new Field("select", ColumnType.BIGINT), NAME);
    create(fragment, schema, load -> insert(load, odd + ",select", odd, 1, "gone", 2));
    load(
        fragment,
        load ->
            List.of(
                edit(load, Action.UPDATE, odd, "select", "", odd, 3),
                edit(load, Action.DELETE, odd, "", "", "gone"),
                edit(load, Action.COPY, odd, "name", odd, odd, "copy")));
    assertThat(read(fragment)).containsExactly(odd + "|3|null", odd + "|null|copy");
    assertThat(Databases.tables(base, "*")).containsExactly(fragment, "t");
  }

  @Test
  void viewsAndQueriesAreReadButNotLoaded() throws IOException {
    execute(
        "create table t (id int)",
        "insert into t values (1), (2)",
        "create view v as select id from t where id > 1");
    Path saved =
        Files.writeString(
            folder.resolve("q.sql"),
            "\uFEFF-- odd rows\r\nwith odd as (select id from t where id = 1)\r\nselect id from odd; -- done\r\n");
    assertThat(read("v")).containsExactly("2");
    assertThat(read("@" + saved)).containsExactly("1");
    assertThat(read("(select count(*) as n from t -- all\n)")).containsExactly("2");
    assertThatThrownBy(() -> table("v").begin(run, Access.WRITE)).hasMessageContaining("is a view");
    assertThatThrownBy(() -> table("(select 1)").begin(run, Access.WRITE))
        .hasMessageContaining("is a query");
    assertThatThrownBy(() -> read("(delete from t returning id)"))
        .isInstanceOf(TableDeltaException.class);
    assertThat(read("t")).hasSize(2);
  }

  @Test
  void aMissingOrUnnamedTableListsTheOthers() {
    execute("create table customers (id int)");
    assertThatThrownBy(() -> read(""))
        .hasMessageContaining("Add # and a table's name. Its tables are: customers.");
    assertThatThrownBy(() -> read("custmers"))
        .hasMessageContaining("has no table custmers. Its tables are: customers.");
  }

  @Test
  void aLargeTableIsReadWholeAndAgain() {
    Object[] cells =
        IntStream.range(0, 150_000).boxed().flatMap(i -> Stream.of(i, "row " + i)).toArray();
    create("t", Schema.of(ID, NAME), load -> insert(load, "id,name", cells));
    List<String> expected = lines(rows(List.of(ID, NAME), cells)).stream().sorted().toList();
    try (TableReader reader = table("t").open(run)) {
      assertThat(lines(reader).equals(expected)).isTrue();
      assertThat(scan(reader, new int[0])).isNotEmpty();
    }
    try (Load load = table("t").begin(run, Access.WRITE)) {
      assertThat(lines(load.read()).equals(expected)).isTrue();
    }
  }

  @Test
  void aSecondScanCanStartInsideTheFirst() {
    execute("create table t (id int)", "insert into t values (1)");
    List<String> inner = new ArrayList<>();
    try (TableReader reader = table("t").open(run)) {
      reader.splits(new int[] {0}).getFirst().scan(_ -> inner.addAll(lines(reader)));
    }
    assertThat(inner).containsExactly("1");
  }

  @Test
  void aLoadCanReadItsOwnTableAsTheSource() {
    execute("create table t (id int)", "insert into t values (1)");
    try (Load load = table("t").begin(run, Access.WRITE);
        TableReader source = table("(select id + 1 as id from t)").open(run)) {
      assertThat(lines(source)).containsExactly("2");
      load.apply(List.of(insert(load, "id", 2)));
      load.commit();
    }
    assertThat(read("t")).containsExactly("1", "2");
  }

  @Test
  void aSecondLoadWaitsAndThenSeesTheFirst() throws Exception {
    CompletableFuture<List<String>> second;
    try (Load first = table("t").begin(run, Access.CREATE)) {
      second =
          CompletableFuture.supplyAsync(
              () -> {
                try (Load load = table("t").begin(run, Access.CREATE)) {
                  return lines(load.read());
                }
              });
      first.create(Schema.of(ID), List.of("id"));
      first.apply(List.of(insert(first, "id", 1)));
      Thread.sleep(200);
      assertThat(second).isNotDone();
      first.commit();
    }
    assertThat(second.get(30, TimeUnit.SECONDS)).containsExactly("1");
  }

  /**
   * Reads a literal of one of the database's own types, then writes what was read back, both
   * directly and through a stage, and expects the same each time.
   */
  void assertRoundTrip(String type, String literal, String expected) {
    execute(
        "create table t (id int, v %s)".formatted(type),
        "insert into t values (1, %s), (2, null)".formatted(literal));
    assertThat(read("t")).containsExactly("1|" + expected, "2|null");
    assertThat(read("(select * from t where id = 1)")).containsExactly("1|" + expected);
    try (Load load = table("t").begin(run, Access.WRITE)) {
      List<Field> both = fields(load, "id,v");
      Rows first =
          scan(
                  load.read(fields(load, "id"), List.of(rows(fields(load, "id"), 1))),
                  new int[] {0, 1})
              .getFirst();
      assertThat(both.get(1).domain().refusal(first.column(1), 0)).isNull();
      first.column(0).set(0, 2, 0);
      load.apply(
          List.of(
              new Edit(
                  Action.UPDATE,
                  both.subList(0, 1),
                  both.subList(1, 2),
                  List.of(),
                  1,
                  List.of(first)),
              new Edit(Action.INSERT, List.of(), both, List.of(), 1, List.of(first)),
              edit(load, Action.COPY, "id", "id", "v", 1, 3)));
      load.commit();
    }
    assertThat(read("t"))
        .containsExactly("1|" + expected, "2|" + expected, "2|" + expected, "3|" + expected);
  }

  /** Why a column of this type cannot hold a value, or null. */
  String refusal(String type, Object value) {
    execute("drop table if exists limited", "create table limited (v " + type + ")");
    try (Load load = table("limited").begin(run, Access.READ)) {
      Field field = load.schema().field(0);
      return field.domain().refusal(rows(List.of(field), value).column(0), 0);
    }
  }
}
