package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.ColumnType;
import io.tabledelta.spi.Destination.Access;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What MariaDB and MySQL must both do. */
abstract class MySqlFamilyContract extends ServerDatabaseContract {
  @Override
  String textIgnoringCase() {
    return "varchar(9) collate utf8mb4_general_ci";
  }

  @Override
  String asQueried(String line) {
    return line.replace("true", "1").replace("false", "0").replaceFirst("Z$", "");
  }

  @Override
  String timestamp() {
    return "datetime";
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      tinyint(1)         | 5                         | 5
      tinyint unsigned   | 255                       | 255
      mediumint          | -8388608                  | -8388608
      int unsigned       | 4294967295                | 4294967295
      int(5) zerofill    | 42                        | 42
      bigint unsigned    | 18446744073709551615      | 18446744073709551615
      decimal(5,2) unsigned | 999.99                 | 999.99
      decimal(65,30)     | -0.5                      | -0.500000000000000000000000000000
      float              | 1.2345678                 | 1.2345678
      float(7,2)         | 1.1                       | 1.1
      double             | -1.2345678901234568e-10   | -1.2345678901234568e-10
      json               | '["é😀"]'                 | ["é😀"]
      bit(10)            | b'1000000001'             | 513
      bit(64)            | 18446744073709551615      | 18446744073709551615
      bit(1)             | 1                         | true
      year               | 2155                      | 2155
      time(1)            | '-838:59:58.5'            | -838:59:58.500
      timestamp(3) null  | '2038-01-18 03:14:07.123' | 2038-01-18 03:14:07.123Z
      enum('a','it''s')  | 'it''s'                   | it's
      set('a','b')       | 'b,a'                     | a,b
      varchar(3) charset latin1 | 'é€'               | é€
      binary(2)          | x'00ff'                   | 0x00ff
      point              | point(1, 2)               | 0x000000000101000000000000000000f03f0000000000000040
      """)
  void typesComeBackExactly(String type, String literal, String expected) {
    assertRoundTrip(type, literal, expected);
  }

  @Test
  void columnsSayWhatTheyCannotHold() {
    assertThat(refusal("tinyint unsigned", -1)).contains("only 0 to 255");
    assertThat(refusal("varchar(9) charset latin1", "Łódź")).contains("character set");
    assertThat(refusal("varchar(9) charset utf8mb3", "😀")).contains("character set");
    assertThat(refusal("tinytext", "é".repeat(128))).contains("256 bytes");
    assertThat(refusal("double", Double.NaN)).contains("finite");
    assertThat(refusal("binary(4)", new byte[1])).contains("exactly 4");
    assertThat(refusal("timestamp", Instant.parse("9999-12-31T00:00:00Z"))).contains("2038");
  }

  @Test
  void aZeroDateIsNotTakenForNull() {
    execute("set sql_mode = ''", "create table t (d date)", "insert into t values ('0000-00-00')");
    assertThatThrownBy(() -> read("t")).hasMessageContaining("holds '0000-00-00'");
  }

  @Test
  void whatLoadDataOnlyWarnsOfIsAFailure() {
    execute("create table t (s varchar(2), n tinyint not null)");
    assertThatThrownBy(() -> load("t", load -> List.of(insert(load, "s,n", "abc", 1))))
        .hasMessageContaining("column 's'");
    assertThatThrownBy(() -> load("t", load -> List.of(insert(load, "s,n", "a", 999))))
        .hasMessageContaining("column 'n'");
    assertThatThrownBy(() -> load("t", load -> List.of(insert(load, "s", "a"))))
        .hasMessageContaining("'n'");
    assertThat(read("t")).isEmpty();
  }

  @Test
  void aTableThatCannotRollBackIsRefused() {
    execute("create table t (id int) engine = MyISAM");
    assertThatThrownBy(() -> table("t").begin(run, Access.WRITE))
        .hasMessageContaining("MyISAM, cannot roll back");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("extremes")
  void loadsWhereTheServerForbidsLoadData(ColumnType type, Object[] values) {
    execute("set global local_infile = 0");
    try {
      base = base.replace("jdbc:mariadb:", "jdbc:mysql:") + "&permitMysqlScheme";
      createdColumnsGiveEveryValueBack(type, values);
    } finally {
      execute("set global local_infile = 1");
    }
  }
}
