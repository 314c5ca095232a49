package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Cells;
import io.tabledelta.spi.BatchBuilder;
import io.tabledelta.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans by way of a JDBC result set. */
public final class Results {
  private static final int FETCHED_ROWS = 4096;

  /** Appends one cell of a result's current row. */
  @FunctionalInterface
  public interface Getter {
    void get(ResultSet result, int position, Cells into) throws SQLException;
  }

  private Results() {}

  /** Runs a query whose columns are the wanted ones. */
  public static void scan(
      Session session, String query, Scan scan, Function<Column, Getter> getters)
      throws SQLException {
    scan(session, query, IntStream.rangeClosed(1, scan.columns().length).toArray(), scan, getters);
  }

  /**
   * Scans by the standard getters. A query runs as it was written, not within {@code select}, since
   * not every query can stand inside another.
   */
  public static void scanStandard(Session session, String select, Scan scan) throws SQLException {
    if (scan.relation().table() != null) {
      scan(session, select, scan, Results::standard);
    } else {
      scan(
          session,
          scan.relation().sql(),
          IntStream.of(scan.columns()).map(c -> c + 1).toArray(),
          scan,
          Results::standard);
    }
  }

  private static void scan(
      Session session, String query, int[] positions, Scan scan, Function<Column, Getter> getterOf)
      throws SQLException {
    Getter[] getters = scan.wanted().stream().map(getterOf).toArray(Getter[]::new);
    BatchBuilder rows = scan.builder();
    Cells[] cells = scan.cells(rows);
    try (Statement statement = session.statement()) {
      statement.setFetchSize(FETCHED_ROWS);
      try (ResultSet result = statement.executeQuery(query)) {
        while (result.next()) {
          for (int c = 0; c < getters.length; c++) {
            getters[c].get(result, positions[c], cells[c]);
          }
          rows.endRow();
        }
      }
    }
    rows.finish();
  }

  /** Reads a column by the standard getters, none of which consults the JVM's time zone. */
  public static Getter standard(Column column) {
    return switch (column.type().kind()) {
      case BOOLEAN ->
          (result, position, into) -> addWord(result.getBoolean(position) ? 1 : 0, result, into);
      case INTEGER -> (result, position, into) -> addWord(result.getLong(position), result, into);
      case FLOAT ->
          (result, position, into) ->
              addWord(Double.doubleToLongBits(result.getFloat(position)), result, into);
      case DOUBLE ->
          (result, position, into) ->
              addWord(Double.doubleToLongBits(result.getDouble(position)), result, into);
      case DECIMAL -> exact(column, ResultSet::getBigDecimal);
      case DATE -> exact(column, (result, position) -> result.getObject(position, LocalDate.class));
      case TIME -> exact(column, (result, position) -> result.getObject(position, LocalTime.class));
      case TIMESTAMP ->
          exact(column, (result, position) -> result.getObject(position, LocalDateTime.class));
      case INSTANT -> exact(column, Results::instant);
      case BINARY -> exact(column, ResultSet::getBytes);
      case CHAR -> text(Results::unpadded);
      case UUID -> text(text -> text.toLowerCase(Locale.ROOT));
      case TEXT, UNTYPED, JSON, OTHER -> text(text -> text);
    };
  }

  private static void addWord(long word, ResultSet result, Cells into) throws SQLException {
    if (result.wasNull()) {
      into.addNull();
    } else {
      into.addWord(word);
    }
  }

  private interface ObjectGetter {
    @Nullable Object get(ResultSet result, int position) throws SQLException;
  }

  private static Getter exact(Column column, ObjectGetter getter) {
    return (result, position, into) -> {
      Object value = getter.get(result, position);
      try {
        Values.add(into, value);
      } catch (ArithmeticException _) {
        throw column.misfit(String.valueOf(value), "Read it as text, with a cast in a query");
      }
    };
  }

  private static @Nullable Instant instant(ResultSet result, int position) throws SQLException {
    OffsetDateTime time = result.getObject(position, OffsetDateTime.class);
    return time == null ? null : time.toInstant();
  }

  private static Getter text(UnaryOperator<String> cleaning) {
    return (result, position, into) -> {
      String text = result.getString(position);
      Values.add(into, text == null ? null : cleaning.apply(text));
    };
  }

  private static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
