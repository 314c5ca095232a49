package io.tabledelta.bench.diff;

import static java.util.stream.Collectors.joining;

import io.tabledelta.bench.data.Column;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Twist;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * A diff in DuckDB's SQL: one exact full outer join, whose answer has the shape of {@code --json}.
 *
 * <p>Every doubt goes DuckDB's way. It is told the dialect and the types, may lose the order of
 * rows, and looks for neither duplicate nor NULL keys.
 *
 * @param oldTable a table, or a call that reads a file
 * @param newTable likewise
 */
public record DuckDbJoin(Pair pair, String oldTable, String newTable) {
  /** How far a drifted amount may be off. */
  static final String TOLERANCE = "0.01";

  /** The query that counts the rows of each stream and the changed cells of each column. */
  public String counts() {
    return "select json_object(%s, 'unchanged', count_if(paired and not differs)) from (%s)"
        .formatted(differenceCounts(), verdicts(""));
  }

  /** The same without a key, where grouping both tables is exact and faster than a join. */
  String multisetCounts() {
    String columns = list(pair.shape().columns(), Column::name, ", ");
    return """
        select json_object('new', sum(greatest(newer - older, 0)), 'changedType1', 0,
          'deleted', sum(greatest(older - newer, 0)), 'unchanged', sum(least(older, newer)))
        from (select count_if(is_new) newer, count_if(not is_new) older
          from (select %s, false is_new from %s union all select %1$s, true from %s)
          group by %1$s)"""
        .formatted(columns, oldTable, newTable);
  }

  /**
   * The statements that write the streams and cells from one join. The last gives the counts, less
   * that of the Unchanged rows, which would cost DuckDB a second pass.
   */
  List<String> streams(Path folder, Format format) {
    String key = list(pair.shape().key(), name -> "n." + name, ", ");
    String cells =
        list(
            compared(),
            column ->
                "select %s, '%s' \"column\", o.%2$s::text \"old\", n.%2$s::text \"new\" from delta where %2$s_differs"
                    .formatted(key, column.name()),
            " union all ");
    Function<String, String> file =
        name -> Format.literal(folder.resolve(name + "." + format.extension()));
    return List.of(
        "create temp table delta as from (%s) where differs or not paired"
            .formatted(verdicts("o, n, ")),
        "copy (select n.* from delta where added) to " + file.apply("new"),
        "copy (select n.* from delta where differs) to " + file.apply("changed-type1"),
        "copy (select o.* from delta where deleted) to " + file.apply("deleted"),
        "copy (%s) to %s".formatted(cells, file.apply("cells")),
        "select json_object(%s) from delta".formatted(differenceCounts()));
  }

  private String differenceCounts() {
    return """
        'new', count_if(added), 'changedType1', count_if(differs), 'deleted', count_if(deleted),
        'columns', json_object(%s)"""
        .formatted(
            list(
                compared(),
                column ->
                    "'%s', json_object('changed', count_if(%1$s_differs))".formatted(column.name()),
                ", "));
  }

  private String verdicts(String alsoSelected) {
    return """
        select *, %s differs
        from (select %so.%s is null added, n.%3$s is null deleted, not (added or deleted) paired, %s
          from %s o full join %s n on %s)"""
        .formatted(
            list(compared(), column -> column.name() + "_differs", " or "),
            alsoSelected,
            pair.shape().key().getFirst(),
            list(compared(), this::differs, ", "),
            oldTable,
            newTable,
            list(pair.shape().key(), name -> "o.%s = n.%1$s".formatted(name), " and "));
  }

  private String differs(Column column) {
    String test = "o.%1$s is distinct from n.%1$s";
    if (pair.twist().alters(column.content())) {
      test = "coalesce(abs(o.%1$s - n.%1$s) > " + TOLERANCE + ", " + test + ")";
    }
    return ("paired and " + test + " as %1$s_differs").formatted(column.name());
  }

  private List<Column> compared() {
    return pair.shape().values().stream()
        .filter(column -> pair.twist() != Twist.RESTAMPED || !pair.twist().alters(column.content()))
        .toList();
  }

  private static <T> String list(List<T> items, Function<T, String> text, String separator) {
    return items.stream().map(text).collect(joining(separator));
  }
}
