package io.tabledelta.connectors.jdbc.duckdb;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.jdbc.script.RecordedLoad;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Database;
import io.tabledelta.connectors.jdbc.sql.DatabaseTable;
import io.tabledelta.connectors.jdbc.sql.Sql;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.TempFiles;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * A DuckDB in memory, for one user's query over one table {@code t}. It can reach no file but its
 * own spill folder, and no network, and no query can change that.
 */
public final class Sandbox implements AutoCloseable {
  /** The most digits of a decimal. */
  public static final int DIGITS = 38;

  private static final long LEAST_MEMORY = 256 << 20;

  private final Database database;
  private final DuckDbDialect dialect;
  private final Run run;

  /** Opens one, which messages call by this name. */
  public Sandbox(String name, Run run) {
    this.run = run;
    this.dialect =
        (DuckDbDialect)
            new Database(
                    name,
                    null,
                    (access, options) ->
                        DuckDbDialect.connect("jdbc:duckdb:", null, access, options))
                .connect(Access.READ, run.access());
    this.database = new Database(name, null, (_, _) -> dialect);
    try {
      lock(spillFolder());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private Path spillFolder() {
    try {
      Path folder = Files.createTempDirectory(run.tempDirectory(), "tabledelta-query");
      run.closeLater(() -> FileUtils.deleteQuietly(folder.toFile()));
      return folder.toAbsolutePath();
    } catch (IOException e) {
      throw TempFiles.failure(run.tempDirectory(), e);
    }
  }

  private void lock(Path spillFolder) {
    execute(
        """
        set threads = %d;
        set memory_limit = '%dB';
        set temp_directory = '%s';
        set autoinstall_known_extensions = false;
        set autoload_known_extensions = false;
        set allow_persistent_secrets = false;
        set enable_external_access = false;
        set lock_configuration = true
        """
            .formatted(
                run.workers().threads(),
                Math.max(LEAST_MEMORY, run.allocator().budget() / 2),
                spillFolder.toString().replace("'", "''")));
  }

  /** One value in a query's syntax tree, and the key of the member or list that holds it. */
  public record Leaf(String key, String value) {}

  /** The texts of a query's syntax tree, as DuckDB parses it. */
  public List<Leaf> parse(String query) {
    try {
      return dialect
          .session()
          .list(
              "select regexp_extract(fullkey, '(\\w+)\\W*\\d*\\W*$', 1), value ->> '$' from json_tree(json_serialize_sql($1::varchar)) where type = 'VARCHAR'",
              row -> new Leaf(row.getString(1), row.getString(2)),
              query);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Numbers are as wide as can be, so that few results overflow. */
  private static ColumnType widen(ColumnType type) {
    return switch (type.kind()) {
      case INTEGER -> ColumnType.BIGINT;
      case DECIMAL -> ColumnType.decimal(Math.max(type.size(), DIGITS), type.scale());
      default -> type;
    };
  }

  /**
   * Runs a query once, so that every scan of its result sees the same rows. The reader takes over
   * this database.
   *
   * @param scansOnce whether the rows can pass through the query, with no copy of them kept
   * @param hint what to add if the query does not suit the table's names or types
   */
  public TableReader answer(
      String query, Schema schema, Iterable<Rows> rows, boolean scansOnce, String hint) {
    List<Column> columns =
        schema.fields().stream()
            .map(field -> Column.of(field.name(), widen(field.type()), "", ""))
            .toList();
    String list =
        Sql.list(
            columns.size(),
            c ->
                "c%d::%s as %s"
                    .formatted(
                        c,
                        DuckDbTypes.declare(columns.get(c).type()),
                        dialect.quote(schema.field(c).name())));
    String kind = scansOnce ? "view" : "table";
    try {
      dialect.executeOver(
          columns,
          rows,
          stream ->
              "create temp %s t as select %s from %s; create table result as from (\n%s\n); drop %1$s t"
                  .formatted(kind, list, stream, query));
    } catch (SQLException e) {
      // The lines after a blank one show the statement around the query.
      String message = String.valueOf(e.getMessage()).split("\n\n", 2)[0];
      boolean isUnbound = message.contains("Binder Error") || message.contains("Catalog Error");
      throw failure(new SQLException(isUnbound ? message + "\n" + hint : message, e));
    }
    return new DatabaseTable(database, "(from result)", null, RecordedLoad::of).open(run);
  }

  private void execute(String sql) {
    try {
      dialect.session().execute(sql);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private TableDeltaException failure(SQLException cause) {
    return database.failure("Cannot run the SQL for " + database.name(), cause);
  }

  @Override
  public void close() {
    dialect.close();
  }
}
