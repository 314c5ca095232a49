package io.tabledelta.bench.keymap;

import static io.tabledelta.bench.data.Format.literal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * A dimension of customers, and twice as many sales that name them at random. A quarter of the
 * customers have a second version, and a sixteenth a third. Files are made on first use.
 */
public record Star(Path folder, int facts) {
  /** A version's start and surrogate key follow from its customer and its number. */
  private static final String MACROS =
      """
      create macro last_version(id) as (id % 4 = 0)::int + (id % 16 = 0)::int;
      create macro starts(id, version) as timestamp '2020-01-01' + to_days((id % 365 + version * 400)::int);
      create macro surrogate(id, version) as id * 3 + version + 1;
      """;

  public int keys() {
    return Math.max(facts / 2, 1);
  }

  /** The business keys run from 0 to below {@link #keys}. */
  public Path dimension() throws IOException, SQLException {
    return file(
        "dim-customer",
        "parquet",
        """
        select surrogate(id, version) as sk, id as customer_id, starts(id, version) as valid_from,
          case when version < last_version(id) then starts(id, version + 1) end as valid_to
        from range(%d) ids(id), range(3) versions(version) where version <= last_version(id)
        order by version, id"""
            .formatted(keys()));
  }

  Path sales(String ending) throws IOException, SQLException {
    return file(
        "sales",
        ending,
        """
        select sale as sale_id, (hash(sale) %% %d)::bigint as customer_id,
          timestamp '2021-01-01' + to_seconds((hash(sale + 0.5) %% 100000000)::bigint) as sold_at,
          (hash(-sale) %% 100000 / 100)::decimal(9, 2) as amount
        from range(%d) sales(sale)"""
            .formatted(keys(), facts));
  }

  /** The arguments of tabledelta that publish the dimension. */
  public List<String> publishing(Path keyMap) throws IOException, SQLException {
    return List.of(
        "keymap",
        dimension().toString(),
        "-k",
        "customer_id",
        "--surrogate",
        "sk",
        "--to",
        keyMap.toString(),
        "--json");
  }

  /** Throws unless a file has every sale, each with its right surrogate key. */
  void verify(Path keyed) throws SQLException {
    try (Connection duckDb = connect();
        Statement statement = duckDb.createStatement();
        ResultSet answer =
            statement.executeQuery(
                """
                select count(*), count(*) filter (sk = surrogate(customer_id, least(last_version(customer_id),
                  (sold_at >= starts(customer_id, 1))::int + (sold_at >= starts(customer_id, 2))::int)))
                from (select * replace (customer_id::bigint as customer_id, sold_at::timestamp as sold_at) from %s)"""
                    .formatted(literal(keyed)))) {
      answer.next();
      if (answer.getLong(1) != facts || answer.getLong(2) != facts) {
        throw new IllegalStateException(
            "%d facts should be right, but %d of %d are"
                .formatted(facts, answer.getLong(2), answer.getLong(1)));
      }
    }
  }

  private Path file(String stem, String ending, String query) throws IOException, SQLException {
    Path file = folder.resolve("%s-%d.%s".formatted(stem, facts, ending)).toAbsolutePath();
    if (Files.notExists(file)) {
      Path partial = Files.createTempFile(Files.createDirectories(folder), stem, "." + ending);
      try (Connection duckDb = connect();
          Statement statement = duckDb.createStatement()) {
        statement.execute("copy (%s) to %s".formatted(query, literal(partial)));
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return file;
  }

  private static Connection connect() throws SQLException {
    Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duckDb.createStatement()) {
      statement.execute(MACROS);
    }
    return duckDb;
  }
}
