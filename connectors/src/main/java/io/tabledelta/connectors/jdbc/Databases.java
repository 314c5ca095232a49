package io.tabledelta.connectors.jdbc;

import io.tabledelta.connectors.jdbc.sql.Database;
import io.tabledelta.connectors.jdbc.sql.DatabaseTable;
import io.tabledelta.connectors.jdbc.sql.Dialect;
import io.tabledelta.connectors.jdbc.sql.Passwords;
import io.tabledelta.connectors.jdbc.sql.TableName;
import io.tabledelta.connectors.jdbc.sqlite.SqliteDialect;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Destination.Access;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Opens the tables and queries of databases. A driver is loaded only when a table is used. */
public final class Databases {
  private static final Pattern SQLITE_FILE = Pattern.compile("(?is).*\\.(db|sqlite3?)");
  private static final Pattern DUCKDB_FILE = Pattern.compile("(?is).*\\.(duckdb|ddb)");

  private Databases() {}

  /** Whether a location, without its {@code #} part, is a JDBC URL or a database file. */
  public static boolean handles(String base) {
    return base.startsWith("jdbc:")
        || SQLITE_FILE.matcher(base).matches()
        || DUCKDB_FILE.matcher(base).matches();
  }

  /**
   * A table, view or query.
   *
   * @param fragment a table's name, {@code (select …)} or {@code @query.sql}
   */
  public static Destination table(String base, String fragment) {
    return new DatabaseTable(database(base), fragment.strip());
  }

  /** The fragments of the tables whose names match a pattern such as {@code dbo.*}. */
  public static List<String> tables(String base, String pattern) {
    Database database = database(base);
    try (Dialect dialect = database.connect(Access.READ)) {
      return dialect.catalogue().matching(TableName.parse(pattern));
    } catch (SQLException e) {
      throw database.failure("Cannot list the tables of " + database.name(), e);
    }
  }

  /** Hides the passwords of any URLs in a text. */
  public static String redact(String text) {
    return Passwords.redact(text);
  }

  private static Database database(String base) {
    String url =
        base.startsWith("jdbc:") ? base : "jdbc:sqlite:" + Path.of(base).toAbsolutePath().toUri();
    Path file =
        base.startsWith("jdbc:")
            ? Path.of(base.replaceAll("^jdbc:\\w+:(file:)?|\\?.*", ""))
            : Path.of(base);
    return new Database(base, file, access -> SqliteDialect.connect(url, file, access));
  }
}
