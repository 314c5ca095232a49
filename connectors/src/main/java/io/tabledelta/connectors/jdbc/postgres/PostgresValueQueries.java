package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Dialect;
import io.tabledelta.connectors.jdbc.sql.Relation;
import io.tabledelta.connectors.jdbc.sql.Session;
import io.tabledelta.connectors.jdbc.sql.ValueQueries;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.stream.Stream;

/** Reads values as a record's fields, which refuses what a cast would silently cut short. */
record PostgresValueQueries(Session session, Dialect dialect, Relation table)
    implements ValueQueries {
  private static final String UNDEFINED_FUNCTION = "42883";

  /** Bad data, a domain's constraint, bad syntax as in a tsquery, or a value past some limit. */
  private static final String BAD_VALUE = "22...|23...|42601|54000";

  @Override
  public Query rows(Column column, List<String> values) throws SQLException {
    if (isText(column)) {
      return new Query(
          "select j.n - 1 as n, j.v%s as v from json_array_elements_text(?::json) with ordinality j (v, n)"
              .formatted(ValueQueries.collation(column)),
          List.of(ValueQueries.json(values)));
    }
    String type =
        session
            .strings(
                "select format_type(atttypid, %s) from pg_attribute where attrelid = ?::regclass and attname = ?"
                    .formatted(respells(column) ? "atttypmod" : "-1"),
                table.sql(),
                column.name())
            .getFirst();
    return new Query(
        "select j.n - 1 as n, j.v%s as v from rows from (json_to_recordset(?::json) as (v %s)) with ordinality j (v, n)"
            .formatted(ValueQueries.collation(column), type),
        List.of(ValueQueries.json(values, "{\"v\":", "}")));
  }

  /** Whether the column's values compare as the type text does. A citext is converted. */
  private static boolean isText(Column column) {
    return column.typeName().equals("text") && !column.isConverted();
  }

  /** The hash follows the value's collation, as the server's own hash joins need it to. */
  @Override
  public String hashed(Column column, String value) {
    return isText(column) ? "hashtextextended(" + value + ", 0)" : value;
  }

  @Override
  public String exactly(String value) {
    return "convert_to(" + value + "::text, 'UTF8')";
  }

  /** Some types, such as box and xml, cannot be sorted or grouped: there the text decides. */
  @Override
  public boolean decidesEquality(Column column) throws SQLException {
    if (!respells(column)) {
      return ValueQueries.super.decidesEquality(column);
    }
    Savepoint before = session.connection().setSavepoint();
    try {
      session.execute(
          "select from %s order by t.%s limit 0"
              .formatted(table.from(), dialect.quote(column.name())));
      return true;
    } catch (SQLException e) {
      if (!UNDEFINED_FUNCTION.equals(e.getSQLState())) {
        throw e;
      }
      session.connection().rollback(before);
      return false;
    } finally {
      session.connection().releaseSavepoint(before);
    }
  }

  @Override
  public boolean checks(Column column) {
    return respells(column);
  }

  /** The server stops at the first that it refuses, so a list with one is asked about in halves. */
  @Override
  public List<String> refused(Session session, Column column, List<String> values)
      throws SQLException {
    Savepoint before = session.connection().setSavepoint();
    try {
      rows(column, values).within("select count(a.v) from (%s) a").list(session, _ -> true);
      session.connection().releaseSavepoint(before);
      return List.of();
    } catch (SQLException e) {
      if (!String.valueOf(e.getSQLState()).matches(BAD_VALUE)) {
        throw e;
      }
      session.connection().rollback(before);
      session.connection().releaseSavepoint(before);
    }
    int half = values.size() / 2;
    if (half == 0) {
      return values;
    }
    return Stream.concat(
            refused(session, column, values.subList(0, half)).stream(),
            refused(session, column, values.subList(half, values.size())).stream())
        .toList();
  }
}
