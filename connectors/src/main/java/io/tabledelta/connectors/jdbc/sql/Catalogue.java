package io.tabledelta.connectors.jdbc.sql;

import static java.util.stream.Collectors.joining;

import io.tabledelta.column.Names;
import io.tabledelta.error.TableDeltaException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views of a database.
 *
 * @param searchPath the schemas in which a name without one is looked for, in order
 */
public record Catalogue(List<Entry> entries, List<String> searchPath) {
  private static final int LISTED = 20;

  /** A table or view. */
  public record Entry(TableName name, boolean isView) {}

  /** The table that a name means: the exact name wins, then one in another letter case. */
  @Nullable Entry find(TableName name) {
    List<Entry> alike =
        entries.stream()
            .filter(entry -> entry.name.table().equalsIgnoreCase(name.table()))
            .toList();
    for (String schema : schemas(name)) {
      List<Entry> found =
          alike.stream().filter(e -> e.name.schema().equalsIgnoreCase(schema)).toList();
      List<Entry> exact =
          found.stream().filter(e -> e.name.equals(new TableName(schema, name.table()))).toList();
      if (exact.isEmpty() && found.size() > 1) {
        throw new TableDeltaException(
            "The name %s could mean %s or %s. Spell it exactly."
                .formatted(name, found.get(0).name, found.get(1).name));
      }
      if (!found.isEmpty()) {
        return (exact.isEmpty() ? found : exact).getFirst();
      }
    }
    return null;
  }

  /** The full name of the table that a name means, or would mean once it was made. */
  TableName resolve(TableName name) {
    Entry found = find(name);
    return found != null
        ? found.name
        : new TableName(schemas(name).stream().findFirst().orElse(""), name.table());
  }

  private List<String> schemas(TableName name) {
    return name.schema().isEmpty() ? searchPath : List.of(name.schema());
  }

  /** The tables, without views, whose names match a pattern in which * stands for any text. */
  public List<String> matching(TableName pattern) {
    List<String> schemas = schemas(pattern).stream().limit(1).toList();
    return entries.stream()
        .filter(entry -> !entry.isView && matches(pattern.table(), entry.name.table()))
        .filter(entry -> schemas.stream().anyMatch(schema -> matches(schema, entry.name.schema())))
        .map(
            entry ->
                pattern.schema().isEmpty() ? new TableName("", entry.name.table()) : entry.name)
        .map(TableName::toString)
        .sorted()
        .toList();
  }

  private static boolean matches(String pattern, String name) {
    return name.matches(
        "(?ius)" + Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*")));
  }

  /** A sentence that lists the tables, or offers the one nearest to {@code wanted}. */
  String hint(String wanted) {
    List<Entry> near =
        entries.stream().filter(entry -> searchPath.contains(entry.name.schema())).toList();
    List<String> names =
        (near.isEmpty() || wanted.contains(".") ? entries : near)
            .stream().map(entry -> shortest(entry.name)).sorted().toList();
    if (names.isEmpty()) {
      return " It has no tables.";
    }
    if (names.size() > LISTED && !wanted.isEmpty()) {
      return Names.suggestion(wanted, names);
    }
    String more = names.size() > LISTED ? " and " + (names.size() - LISTED) + " more." : ".";
    return " Its tables are: " + names.stream().limit(LISTED).collect(joining(", ")) + more;
  }

  private String shortest(TableName name) {
    boolean isUsual = searchPath.indexOf(name.schema()) == 0;
    return (isUsual ? new TableName("", name.table()) : name).toString();
  }
}
