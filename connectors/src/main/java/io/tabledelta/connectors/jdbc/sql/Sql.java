package io.tabledelta.connectors.jdbc.sql;

import static java.util.stream.Collectors.joining;

import io.tabledelta.column.ColumnType;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Pieces of SQL that every database reads alike. */
public final class Sql {
  public static final String ALWAYS = "1 = 1";

  private Sql() {}

  public static <T> String list(List<T> items, Function<T, String> spelling) {
    return items.stream().map(spelling).collect(joining(", "));
  }

  public static String list(int count, IntFunction<String> spelling) {
    return IntStream.range(0, count).mapToObj(spelling).collect(joining(", "));
  }

  /** A type's name with its size, if it has one. */
  public static String sized(String name, ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> type.size() == 0 ? name : name + "(" + type.size() + "," + type.scale() + ")";
      default -> type.size() == 0 ? name : name + "(" + type.size() + ")";
    };
  }

  /** Conditions that divide all values of an expression at the starts of ranges 1, 2 and so on. */
  public static List<String> ranges(String expression, int count, IntFunction<String> start) {
    return IntStream.range(0, count)
        .mapToObj(
            range ->
                (range == 0 ? ALWAYS : expression + " >= " + start.apply(range))
                    + (range == count - 1
                        ? ""
                        : " and " + expression + " < " + start.apply(range + 1)))
        .toList();
  }

  /** A decimal type for a database that has 38 digits to share out, and no unbounded decimal. */
  public static ColumnType bounded(ColumnType decimal) {
    return decimal.size() == 0 ? ColumnType.decimal(38, 18) : decimal;
  }
}
