package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Field.Trait;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.duckdb.DuckDBDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** DuckDB under a scheme that no dialect knows, so that only JDBC's metadata describes it. */
class GenericDriverTest extends DatabaseFixture {
  private static final String SCHEME = "jdbc:other:";

  /** The driver that the jar in the drivers folder names. */
  public static final class OtherDriver extends DuckDBDriver {
    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith(SCHEME);
    }

    @Override
    public Connection connect(String url, Properties settings) throws SQLException {
      return new DuckDBDriver().connect(url.replace(SCHEME, "jdbc:duckdb:"), settings);
    }
  }

  @Override
  String newDatabase() throws IOException {
    try (JarOutputStream jar =
        new JarOutputStream(Files.newOutputStream(folder.resolve("other.jar")))) {
      jar.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
      jar.write(OtherDriver.class.getName().getBytes(UTF_8));
    }
    System.setProperty("tabledelta.drivers", folder.toString());
    return SCHEME + folder.resolve("other.duckdb");
  }

  @Override
  String url() {
    return base.replace(SCHEME, "jdbc:duckdb:");
  }

  @AfterEach
  void forgetFolder() {
    System.clearProperty("tabledelta.drivers");
  }

  @Test
  void tablesAndQueriesAreReadButNothingIsLoaded() {
    execute(
        "create table \"Odd name\" (id int primary key, price decimal(9,2), day date, note text, ok boolean)",
        "insert into \"Odd name\" values (1, 8.5, '2024-01-31', 'é ', true), (2, null, null, null, null)");
    assertThat(read("odd NAME"))
        .containsExactly("1|8.50|2024-01-31|é |true", "2|null|null|null|null");
    assertThat(read("(select note, id from \"Odd name\" where id = 2)")).containsExactly("null|2");
    assertThat(Databases.tables(base, "*")).containsExactly("\"Odd name\"");
    try (TableReader reader = table("main.Odd name").open(run)) {
      assertThat(reader.schema().columnsWith(Trait.PRIMARY_KEY)).containsExactly(0);
    }
    assertThatThrownBy(() -> table("t").begin(run, Access.CREATE))
        .hasMessageContaining("can only be read");
  }

  @Test
  void aMissingDriverNamesTheFolder() {
    assertThatThrownBy(() -> Databases.table("jdbc:unheard:db", "t").open(run))
        .hasMessageContaining("put the driver's jar into " + folder);
  }
}
