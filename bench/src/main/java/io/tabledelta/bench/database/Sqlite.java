package io.tabledelta.bench.database;

import io.tabledelta.bench.data.Content;
import java.nio.file.Path;
import java.util.List;

/** SQLite, with the sqlite3 shell as its client. */
final class Sqlite extends Warehouse {
  Sqlite(Path folder) {
    super(folder);
  }

  private Path file() {
    return folder.resolve("warehouse.db");
  }

  @Override
  String location(String table) {
    return file() + "#" + table;
  }

  @Override
  List<String> client(Path script) {
    return List.of("sqlite3", "-bail", file().toString(), ".read " + literal(script));
  }

  @Override
  String type(Content content) {
    return content.sqlType();
  }

  @Override
  String identity() {
    return "integer primary key";
  }

  /** The shell imports an empty cell as empty text, so a view reads the rows as what they mean. */
  @Override
  String importCsv(String table, Path file) {
    return """
        create temporary table raw (%1$s);
        .import --csv --skip 1 --schema temp %2$s raw
        create temporary view imported as
          select id, name, nullif(email, '') as email, street, city, country, nullif(segment, '') as segment,
            nullif(balance, '') as balance, orders, active = 'true' as active, joined_on, updated_at
          from raw;
        %3$s
        """
        .formatted(
            definitions(),
            literal(file),
            table.equals(FIRST_DAY)
                ? "insert into " + table + " select * from imported;"
                : "drop table %1$s; create temporary view %1$s as select * from imported;"
                    .formatted(table));
  }

  @Override
  String differ(String left, String right) {
    return left + " is not " + right;
  }

  @Override
  String settle(String table) {
    return "analyze " + table + ";";
  }

  @Override
  String tuning() {
    return "pragma cache_size = -2000000; pragma temp_store = memory;";
  }
}
