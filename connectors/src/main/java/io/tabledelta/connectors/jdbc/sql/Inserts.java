package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.spi.Workers;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** Adds rows with prepared statements of many rows each, where there is no faster way. */
public final class Inserts {
  private static final int MOST_ROWS = 128;
  private static final int MOST_PARAMETERS = 8192;
  private static final long MOST_BYTES = 1 << 20;

  /** Binds a cell that is not NULL. */
  @FunctionalInterface
  public interface Binder {
    void bind(PreparedStatement statement, int parameter, Cells cells, int row) throws SQLException;
  }

  private Inserts() {}

  /**
   * Returns how many rows were added.
   *
   * @param insert the statement, up to the word VALUES
   */
  public static long run(
      Session session, String insert, List<Binder> binders, Iterable<Rows> source)
      throws SQLException {
    int many = Math.clamp(MOST_PARAMETERS / binders.size(), 1, MOST_ROWS);
    String row = "(" + Sql.list(binders, _ -> "?") + ")";
    long count = 0;
    try (PreparedStatement one = session.connection().prepareStatement(insert + " values " + row);
        PreparedStatement several =
            session.connection().prepareStatement(insert + " values " + Sql.list(many, _ -> row))) {
      for (Rows rows : source) {
        Workers.checkCancelled();
        for (int first = 0; first < rows.size(); first += many) {
          int last = Math.min(first + many, rows.size());
          if (last - first == many && bytes(rows, first, last) <= MOST_BYTES) {
            count += execute(several, binders, rows, first, last);
          } else {
            for (int single = first; single < last; single++) {
              count += execute(one, binders, rows, single, single + 1);
            }
          }
        }
      }
    }
    return count;
  }

  private static long bytes(Rows rows, int from, int to) {
    long bytes = 0;
    for (Cells cells : rows.columns()) {
      for (int row = from; row < to; row++) {
        bytes += cells.length(row);
      }
    }
    return bytes;
  }

  private static long execute(
      PreparedStatement statement, List<Binder> binders, Rows rows, int from, int to)
      throws SQLException {
    int width = binders.size();
    for (int c = 0; c < width; c++) {
      Cells cells = rows.column(c);
      for (int row = from, parameter = c + 1; row < to; row++, parameter += width) {
        if (cells.isNull(row)) {
          statement.setNull(parameter, Types.NULL);
        } else {
          binders.get(c).bind(statement, parameter, cells, row);
        }
      }
    }
    long count = statement.executeUpdate();
    if (statement.getWarnings() != null) {
      throw statement.getWarnings();
    }
    return count;
  }
}
