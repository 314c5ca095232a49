package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The database decides which keys are equal, and how it spells a value. */
class SpellingsTest {
  private static final Summary.Written NOTHING = new Summary.Written(0, 0, 0);
  private static final String HISTORY = "valid_from date, valid_to date";

  abstract static class AnyDatabase extends DatabaseFixture {
    abstract String textIgnoringCase();

    Table csv(String... lines) throws IOException {
      Path file = Files.createTempFile(folder, "source", ".csv");
      return Tables.open(Files.writeString(file, String.join("\n", lines) + "\n").toString());
    }

    Merge merge(String... lines) throws IOException {
      return TableDelta.merge(csv(lines), table("t")).key("k");
    }

    /** Loads, after a diff and a dry run that must find the same. */
    Summary load(Table source, String day) {
      Summary diff = TableDelta.diff(table("t"), source).key("k").type2("v").run();
      Merge merge = TableDelta.merge(source, table("t")).key("k").type2("v").asOf(day);
      Summary dry =
          TableDelta.merge(source, table("t")).key("k").type2("v").asOf(day).dryRun().run();
      Summary real = merge.run();
      assertThat(real.counts()).isEqualTo(diff.counts()).isEqualTo(dry.counts());
      return real;
    }

    void assertValueIsStable(String type, String value, String other) throws IOException {
      execute("create table t (k int, v %s, %s)".formatted(type, HISTORY));
      Table source = csv("k,v", "1,\"" + value + "\"");
      load(source, "2024-01-01");
      assertThat(load(source, "2024-01-02").written()).isEqualTo(NOTHING);
      assertThat(
              load(csv("k,v", "1,\"" + other + "\""), "2024-01-03").count(ChangeKind.CHANGED_TYPE2))
          .isOne();
    }

    void assertKeysAre(boolean equal, String type, String stored, String given) throws IOException {
      execute("create table t (k %s, v int, %s)".formatted(type, HISTORY));
      load(csv("k,v", "\"" + stored + "\",1"), "2024-01-01");
      Table source = csv("k,v", "\"" + given + "\",2");
      assertThat(
              load(source, "2024-01-02").count(equal ? ChangeKind.CHANGED_TYPE2 : ChangeKind.NEW))
          .isOne();
      assertThat(load(source, "2024-01-03").written()).isEqualTo(NOTHING);
      assertThat(read("(select v from t where valid_to is null)")).hasSize(equal ? 1 : 2);
      assertThat(read("(select k from t)").stream().distinct()).hasSize(equal ? 1 : 2);
    }

    @Test
    void equalKeysOfTheSourceAreDuplicates() throws IOException {
      execute("create table t (k %s, v int)".formatted(textIgnoringCase()));
      assertThatThrownBy(merge("k,v", "ab,1", "AB,2")::run).hasMessageContaining("--duplicates");
      merge("k,v", "Ab,1").run();
      assertThatThrownBy(merge("k,v", "Ab,1", "AB,2").dryRun()::run)
          .hasMessageContaining("--duplicates");
      merge("k,v", "ab,3", "ab,5", "AB,4").duplicates("latest:v").run();
      assertThat(read("t")).containsExactly("Ab|5");
    }

    @Test
    void aListedMemberIsFoundInAnotherSpelling() throws IOException {
      execute(
          "create table t (k %s, v int)".formatted(textIgnoringCase()),
          "insert into t values ('NONE', 0), ('a', 1)");
      merge("k,v", "a,1").specialMembers(csv("k,v", "None,7")).onMissing("delete").run();
      assertThat(read("t")).containsExactly("NONE|7", "a|1");
    }

    /** As a changed cell, a New row's and a key. */
    void assertRefusalsAreBadRows(String type, String good) throws IOException {
      execute("create table t (k int, v %s, %s)".formatted(type, HISTORY));
      load(csv("k,v", "1," + good), "2024-01-01");
      String[] lines = {
        "k,v,at", "2," + good + ",2024-01-02", "1,abc,2024-01-02", "3,def,2024-01-02"
      };
      assertThatThrownBy(merge(lines).type2("v")::run)
          .hasMessageContainingAll("line 3", "\"abc\" does not fit", "--on-bad-row");
      assertThatThrownBy(TableDelta.diff(table("t"), csv(lines)).key("k").type2("v")::run)
          .hasMessageContaining("line 3");
      assertThatThrownBy(
              TableDelta.merge(csv(lines), table("t")).key("v").type2("k").partial()::run)
          .hasMessageContaining("line 3");
      for (Merge merge :
          List.of(merge(lines).changedAt("at").late("splice").dryRun(), merge(lines))) {
        assertThat(merge.type2("v").rejectBadRows().run().counts())
            .containsEntry(ChangeKind.REJECTED, 2L)
            .containsEntry(ChangeKind.NEW, 1L);
      }
      assertThat(read("(select k from t)")).containsExactly("1", "2");
    }

    @Test
    void eachKeyOfSeveralColumnsKeepsItsOwnSpelling() throws IOException {
      execute(
          "create table t (k %s, n int, v int)".formatted(textIgnoringCase()),
          "insert into t values ('AB', 1, 0), ('ab', 2, 0), (null, 3, 0)");
      TableDelta.merge(csv("k,n,v", "ab,1,1", "AB,2,2", "aB,3,3", ",3,4"), table("t"))
          .key("k", "n")
          .run();
      assertThat(read("t")).containsExactly("AB|1|1", "aB|3|3", "ab|2|2", "null|3|4");
    }

    @Test
    void versionsInSeveralSpellingsAreOneMember() throws IOException {
      execute(
          "create table t (k %s, v int, w int, %s)".formatted(textIgnoringCase(), HISTORY),
          "insert into t values ('AB', 1, 0, '2024-01-01', '2024-01-02'), ('ab', 2, 0, '2024-01-02', null)");
      assertThat(load(csv("k,v", "AB,2"), "2024-01-03").written()).isEqualTo(NOTHING);
      merge("k,v,w", "ab,3,7").type2("v").type1All("w").asOf("2024-01-03").run();
      assertThat(read("(select k, v, w from t)")).containsExactly("AB|1|7", "ab|2|7", "ab|3|7");

      assertThat(TableDelta.check(table("t")).key("k").run().findings()).isEmpty();
      execute("insert into t values ('Ab', 4, 7, '2024-01-04', null)");
      assertThat(TableDelta.check(table("t")).key("k").run().findings()).isNotEmpty();
    }
  }

  @Nested
  @Tag("slow")
  class Postgres extends AnyDatabase {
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

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            inet           | 2001:DB8:0:0::1 | ::2
            interval       | 36 hours        | 1 day 12 hours
            int[]          | {1, 2}          | {2,1}
            int4range      | [1,5]           | [1,5)
            numeric(3,1)[] | {1.26}          | {1.24}
            box            | 0,0,2,2         | 0,0,1,4
            """)
    void aValueInAnotherSpellingIsUnchanged(String type, String value, String other)
        throws IOException {
      assertValueIsStable(type, value, other);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            true  | macaddr  | 08-00-2B-01-02-03 | 0800.2b01.0203
            true  | interval | 1 day             | 24 hours
            true  | point    | (1, 2)            | 1,2
            false | box      | 0,0,2,2           | 0,0,1,4
            """)
    void keys(boolean equal, String type, String stored, String given) throws IOException {
      assertKeysAre(equal, type, stored, given);
    }

    @Test
    void refusalsAreBadRows() throws IOException {
      assertRefusalsAreBadRows("interval", "1 day");
    }

    @Test
    void citextIgnoresCaseAlsoUnderDomains() throws IOException {
      execute(
          "create extension citext",
          "create domain email as citext",
          "create domain login as email");
      for (String type : List.of("citext", "email", "login")) {
        assertKeysAre(true, type, "ab", "AB");
        assertThatThrownBy(merge("k,v", "cd,1", "CD,2").type2("v")::run)
            .hasMessageContaining("--duplicates");
        execute("drop table t");
      }
    }

    @Test
    void anEmptyValueIsNotNullWhereTheTypeHasOne() throws IOException {
      execute("create table t (k int, a varbit, b tsvector, c interval)");
      merge("k,a,b,c", "1,\"\",\"\",\"\"", "2,,,").run();
      assertThat(read("t")).containsExactly("1|||null", "2|null|null|null");
    }

    @Test
    void aValueThatIsTooLongIsNotCutToMatch() throws IOException {
      execute("create table t (k int, v varchar(2)[])", "insert into t values (1, '{ab}')");
      assertThatThrownBy(merge("k,v", "1,{abc}").dryRun()::run)
          .hasMessageContaining("does not fit");
    }
  }

  @Nested
  @Tag("slow")
  class MariaDb extends AnyDatabase {
    @Override
    String newDatabase() throws Exception {
      return Servers.newDatabase("mariadb");
    }

    @Override
    String textIgnoringCase() {
      return "varchar(9) collate utf8mb4_general_ci";
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        quoteCharacter = '~',
        textBlock =
            """
            set('a','b') | B,a             | b
            inet6        | 2001:DB8:0:0::1 | ::2
            """)
    void aValueInAnotherSpellingIsUnchanged(String type, String value, String other)
        throws IOException {
      assertValueIsStable(type, value, other);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            true  | varchar(9) collate utf8mb4_general_ci | José | Jose
            false | varchar(9) collate utf8mb4_general_ci | Maße | Masse
            true  | text collate utf8mb4_unicode_ci       | Maße | Masse
            false | char(9) collate utf8mb4_turkish_ci    | kir  | KIR
            true  | char(9) collate latin1_swedish_ci     | é    | E
            true  | varchar(9) collate utf8mb4_bin        | a    | 'a '
            true  | inet6                                 | ::1  | 0:0::1
            """)
    void keys(boolean equal, String type, String stored, String given) throws IOException {
      assertKeysAre(equal, type, stored, given);
    }

    @Test
    void refusalsAreBadRows() throws IOException {
      assertRefusalsAreBadRows("inet6", "::1");
    }

    @Test
    void longKeysAreComparedWholeAndInSeveralLists() throws IOException {
      execute("create table t (k text collate utf8mb4_general_ci, v int)");
      String start = "x".repeat(3000);
      Stream<String> rows = IntStream.range(0, 400).mapToObj(n -> start + "a" + n + ",1");
      merge(Stream.concat(Stream.of("k,v", start + "A399,2"), rows).toArray(String[]::new))
          .duplicates("latest:v")
          .run();
      assertThat(read("(select count(*), sum(v) from t)")).containsExactly("400|401");
    }

    @Test
    void aScopeFollowsTheCollation() throws IOException {
      execute(
          "create table t (k int, v %s)".formatted(textIgnoringCase()),
          "insert into t values (1, 'Río'), (2, 'rio'), (3, 'Oslo')");
      merge("k,v", "2,rio").scope("v", "RIO").onMissing("delete").maxDeletes("1").run();
      assertThat(read("t")).containsExactly("2|rio", "3|Oslo");
    }

    @Test
    void aLoginThatOnlyReadsMayAsk() throws IOException {
      String name = read("(select database())").getFirst();
      execute(
          "create table t (k %s, v set('a','b'))".formatted(textIgnoringCase()),
          "insert into t values ('José', 'a,b')",
          "create user %s identified by 'only-reads'".formatted(name),
          "grant select on %1$s.* to %1$s".formatted(name));
      base =
          base.replaceFirst("user=[^&]*&password=[^&]*", "user=" + name + "&password=only-reads");
      assertThat(merge("k,v", "Jose,\"b,a\"").dryRun().run().count(ChangeKind.UNCHANGED)).isOne();
    }
  }

  @Nested
  class Sqlite extends AnyDatabase {
    @Override
    String newDatabase() {
      return folder.resolve("test.db").toString();
    }

    @Override
    String url() {
      return "jdbc:sqlite:" + base;
    }

    @Override
    String textIgnoringCase() {
      return "text collate nocase";
    }

    @ParameterizedTest
    @CsvSource({
      "false, text collate nocase, Émile, émile",
      "true, text collate nocase, Émile, ÉMILE",
      "true, text collate rtrim, a, 'a '"
    })
    void keys(boolean equal, String type, String stored, String given) throws IOException {
      assertKeysAre(equal, type, stored, given);
    }
  }

  @Nested
  class DuckDb extends AnyDatabase {
    @Override
    String newDatabase() {
      return folder.resolve("test.duckdb").toString();
    }

    @Override
    String url() {
      return "jdbc:duckdb:" + base;
    }

    @Override
    String textIgnoringCase() {
      return "varchar collate nocase";
    }

    @Test
    void aValueInAnotherSpellingIsUnchanged() throws IOException {
      assertValueIsStable("interval", "36 hours", "35 hours");
    }

    @Test
    void refusalsAreBadRows() throws IOException {
      assertRefusalsAreBadRows("interval", "1 day");
    }

    @Test
    void accentsMayNotCount() throws IOException {
      assertKeysAre(true, "varchar collate noaccent", "José", "Jose");
    }
  }
}
