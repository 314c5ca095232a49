package io.tabledelta.bench.database;

import io.tabledelta.bench.data.Content;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** MariaDB, with text that compares exactly. */
final class MariaDb extends Warehouse {
  private final Server server = new Server("mariadb");

  MariaDb(Path folder) throws IOException {
    super(folder);
  }

  @Override
  String location(String table) {
    return server.url() + "#" + table;
  }

  @Override
  List<String> client(Path script) {
    return List.of(
        "mariadb",
        "--no-defaults",
        "--batch",
        "--skip-column-names",
        "--local-infile",
        "--abort-source-on-error",
        "--default-character-set=utf8mb4",
        "--host=127.0.0.1",
        "--port=" + server.port(),
        "--user=tabledelta",
        "--password=" + server.url().replaceFirst(".*password=", ""),
        "--execute=source " + script,
        "tabledelta");
  }

  @Override
  String type(Content content) {
    return switch (content.sqlType()) {
      case "VARCHAR" -> "varchar(100) collate utf8mb4_nopad_bin";
      case "TIMESTAMP" -> "datetime";
      default -> content.sqlType();
    };
  }

  @Override
  String identity() {
    return "bigint auto_increment primary key";
  }

  @Override
  String importCsv(String table, Path file) {
    return """
        load data local infile %s into table %s character set utf8mb4
        fields terminated by ',' optionally enclosed by '"' escaped by '' ignore 1 lines
        (id, name, @email, street, city, country, @segment, @balance, orders, @active, joined_on, updated_at)
        set email = nullif(@email, ''), segment = nullif(@segment, ''), balance = nullif(@balance, ''),
          active = @active = 'true';
        """
        .formatted(literal(file), table);
  }

  @Override
  String differ(String left, String right) {
    return "not (" + left + " <=> " + right + ")";
  }

  @Override
  String update(String table, String assignments, String condition) {
    return "update changes c join %s d on d.sk = c.sk set %s where %s;"
        .formatted(table, assignments, condition);
  }

  @Override
  String assigned(String column) {
    return "d." + column;
  }

  @Override
  String settle(String table) {
    return "analyze table " + table + "; flush tables " + table + " for export; unlock tables;";
  }

  @Override
  String tuning() {
    return "set default_tmp_storage_engine = MyISAM;";
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
