package io.tabledelta.connectors.jdbc.sql;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.jdbc.sql.Column.Equality;
import java.sql.SQLException;
import java.util.List;

/** How a database is asked about values that it does not hold, without a temporary table. */
public interface ValueQueries {
  /** SQL, and the values of its parameters. */
  record Query(String sql, List<String> parameters) {
    /** The query that has this one in place of its {@code %s}, the first of its arguments. */
    public Query within(String outer, Object... arguments) {
      Object[] all = new Object[arguments.length + 1];
      all[0] = sql;
      System.arraycopy(arguments, 0, all, 1, arguments.length);
      return new Query(outer.formatted(all), parameters);
    }

    public <T> List<T> list(Session session, Session.RowMapper<T> mapper) throws SQLException {
      return session.list(sql, mapper, parameters.toArray(String[]::new));
    }
  }

  /**
   * A query with a row for each value: {@code n}, its position from 0, and {@code v}, the value in
   * the column's type and collation.
   */
  Query rows(Column column, List<String> values) throws SQLException;

  /** A column's value as something that equals only the same bytes. */
  String exactly(String value);

  /** Something that equal values share, and that is cheaper to compare. Others rarely share it. */
  default String hashed(Column column, String value) {
    return value;
  }

  default boolean respells(Column column) {
    return column.type().kind() == Kind.OTHER;
  }

  default boolean decidesEquality(Column column) throws SQLException {
    return column.equality() == Equality.LOOSE;
  }

  /** Each value as it would be read back from the column. */
  default List<String> asStored(Session session, Column column, List<String> values)
      throws SQLException {
    return rows(column, values)
        .within("select %2$s from (%1$s) a order by a.n", column.read("a.v"))
        .list(session, row -> row.getString(1));
  }

  /** Whether only the database can tell which values the column holds. */
  default boolean checks(Column column) {
    return false;
  }

  /** The values that the column cannot hold. Only if the database {@link #checks} them. */
  default List<String> refused(Session session, Column column, List<String> values)
      throws SQLException {
    return List.of();
  }

  /** The clause that gives a value the column's collation; empty if it has none. */
  static String collation(Column column) {
    int at = column.stagedType().indexOf(" collate ");
    return at < 0 ? "" : column.stagedType().substring(at);
  }

  /** A JSON array of strings. */
  static String json(List<String> values) {
    return json(values, "", "");
  }

  /** A JSON array, with each string between a {@code prefix} and a {@code suffix}. */
  static String json(List<String> values, String prefix, String suffix) {
    StringBuilder json = new StringBuilder("[");
    String start = prefix + '"';
    String end = '"' + suffix;
    for (String value : values) {
      json.append(json.length() > 1 ? "," : "").append(start);
      JsonStringEncoder.getInstance().quoteAsString(value, json);
      json.append(end);
    }
    return json.append(']').toString();
  }
}
