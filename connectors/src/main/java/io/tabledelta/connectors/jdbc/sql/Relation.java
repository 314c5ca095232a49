package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Schema;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or query, and its columns.
 *
 * @param table null for a query
 * @param sql the quoted name, or the query
 */
public record Relation(@Nullable TableName table, String sql, List<Column> columns) {
  public Schema schema() {
    return new Schema(columns.stream().map(Column::field).toList());
  }

  /** What stands after FROM, under the alias {@code t}. A query may end in a comment. */
  public String from() {
    return table == null ? "(" + sql + "\n) t" : sql + " t";
  }

  public Relation with(List<Column> others) {
    return new Relation(table, sql, others);
  }

  public List<Column> columns(int[] positions) {
    return IntStream.of(positions).mapToObj(columns::get).toList();
  }

  List<Column> columns(List<Field> fields) {
    List<String> names = schema().names();
    return fields.stream().map(field -> columns.get(names.indexOf(field.name()))).toList();
  }

  /** Makes the primary key name rows, where the database has nothing cheaper. */
  public Relation withKeyAsRowId() {
    return with(
        columns.stream()
            .map(c -> c.field().is(Trait.PRIMARY_KEY) ? c.with(c.field().with(Trait.ROW_ID)) : c)
            .toList());
  }

  public Relation plus(Column column) {
    return with(Stream.concat(columns.stream(), Stream.of(column)).toList());
  }
}
