package io.tabledelta.connectors.jdbc.sqlite;

import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Relation;
import io.tabledelta.connectors.jdbc.sql.Session;
import io.tabledelta.spi.BatchBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Reads the rows of one query. */
final class SqliteScan {
  private final Session session;
  private final SqliteValues values = new SqliteValues();

  SqliteScan(Session session) {
    this.session = session;
  }

  void readRows(String query, Relation relation, int[] columns, BatchBuilder rows)
      throws SQLException {
    try (Statement statement = session.statement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        for (int i = 0; i < columns.length; i++) {
          Object value = result.getObject(i + 1);
          if (!values.add(value, rows.column(columns[i]))) {
            Column column = relation.columns().get(columns[i]);
            throw new SQLException(
                "the column \"%s\" is declared as %s, but holds '%.80s'. Correct that value, or declare the column TEXT"
                    .formatted(column.name(), column.type(), SqliteValues.spell(value)));
          }
        }
        rows.endRow();
      }
    }
  }
}
