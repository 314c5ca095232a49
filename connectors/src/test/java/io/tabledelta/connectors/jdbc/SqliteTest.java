package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Load;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteTest extends DatabaseContract {
  @Override
  String newDatabase() {
    return folder.resolve("a file?#%20é.db").toString();
  }

  @Override
  String url() {
    return "jdbc:sqlite:" + Path.of(base).toUri();
  }

  @Override
  String textIgnoringCase() {
    return "text collate nocase";
  }

  @Test
  void aValueThatBreaksItsColumnsTypeIsNeverMisread() {
    execute(
        "create table t (n integer, d date, price decimal(9,2), plain, ok integer, day text)",
        "insert into t values (1, '2024-01-31', 1.5, 7, 1, '2024-01-31'), ('', '31/01/2024', 1.005, 'x', 2, null)");
    assertThat(types("t")).containsExactly("text", "text", "text", "text", "int64", "text");
    assertThat(read("t"))
        .containsExactly("1|2024-01-31|1.5|7|1|2024-01-31", "|31/01/2024|1.005|x|2|null");
    try (Load load = table("t").begin(run, Access.WRITE)) {
      assertThatThrownBy(() -> lines(load.read()))
          .hasMessageContaining("\"n\" is declared as int64, but holds ''");
    }
  }

  @Test
  void valuesThatSqliteHasNoTypeForComeBack() {
    createdColumnsGiveEveryValueBack(
        ColumnType.DOUBLE, new Object[] {Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE});
    execute("drop table t");
    createdColumnsGiveEveryValueBack(
        ColumnType.ANY_DECIMAL,
        decimals("70000000000000000000001", "0.1", "1.00000000000000000001"));
    execute("drop table t");
    createdColumnsGiveEveryValueBack(
        ColumnType.timestamp(9),
        new Object[] {
          Double.POSITIVE_INFINITY, LocalDateTime.parse("2024-01-01T00:00:00.000000001")
        });
    execute("drop table t");
    createdColumnsGiveEveryValueBack(ColumnType.TEXT, new Object[] {"a\0b"});
  }

  @Test
  void createdDecimalsAndDatesWorkInSql() {
    Schema schema =
        Schema.of(
            new Field("price", ColumnType.ANY_DECIMAL), new Field("at", ColumnType.timestamp(6)));
    create(
        "t",
        schema,
        load ->
            insert(
                load,
                "price,at",
                new BigDecimal("9.5"),
                LocalDateTime.parse("2024-01-31T09:00"),
                new BigDecimal("100.25"),
                null));
    assertThat(read("(select price, at || '' from t where price < 10)"))
        .containsExactly("9.5|2024-01-31 09:00:00");
  }

  @Test
  void aDecimalColumnRefusesDigitsThatItWouldLose() {
    execute("create table t (v decimal(20,2))");
    try (Load load = table("t").begin(run, Access.READ)) {
      Field field = load.schema().field(0);
      Cells cells =
          rows(List.of(field), decimals("1234567890123.45", "123456789012345.67")).column(0);
      assertThat(field.domain().refusal(cells, 0)).isNull();
      assertThat(field.domain().refusal(cells, 1)).contains("15 digits");
    }
  }

  @Test
  void aMissingFileIsMadeOnlyByACommit() {
    assertThatThrownBy(() -> read("t")).hasMessageContaining("no such file");
    for (Access access : Access.values()) {
      try (Load load = table("t").begin(run, access)) {
        assertThat(load.schema()).isNull();
        if (access == Access.CREATE) {
          load.create(Schema.of(new Field("id", ColumnType.BIGINT)), List.of("id"));
        }
      }
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aFileThatIsNoDatabaseIsNamed() throws IOException {
    Files.writeString(Path.of(base), "id,name\n1,a\n".repeat(20));
    assertThatThrownBy(() -> read("t"))
        .isInstanceOf(TableDeltaException.class)
        .hasMessageContaining("not a database");
  }

  @Test
  void aConstraintThatReplacesRowsFailsInstead() {
    execute(
        "create table t (id int unique on conflict replace, v int)", "insert into t values (1, 1)");
    assertThatThrownBy(() -> load("t", load -> List.of(insert(load, "id,v", 1, 2))))
        .hasMessageContaining("UNIQUE");
    assertThat(read("t")).containsExactly("1|1");
  }
}
