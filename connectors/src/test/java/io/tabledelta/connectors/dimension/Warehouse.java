package io.tabledelta.connectors.dimension;

import io.tabledelta.connectors.location.Tables;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A SQLite file with room for a dimension {@code d}, and a CSV file to load it from. */
abstract class Warehouse {
  @TempDir Path folder;

  Destination dimension() {
    return Tables.destination(url() + "#d");
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("w.db") + "?synchronous=off";
  }

  Table source(String header, Stream<String> rows) throws IOException {
    return Tables.open(
        Files.write(folder.resolve("s.csv"), Stream.concat(Stream.of(header), rows).toList())
            .toString());
  }

  /** Runs a statement, and returns its rows with their values joined by tabs. */
  List<String> sql(String text) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection database = DriverManager.getConnection(url());
        Statement statement = database.createStatement();
        ResultSet result = statement.execute(text) ? statement.getResultSet() : null) {
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner("\t");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(Objects.toString(result.getString(column), ""));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
