package io.tabledelta.plan;

import io.tabledelta.column.Field;
import io.tabledelta.column.Names;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A table as a plan sees it.
 *
 * @param reserved columns with a job of their own, such as history, which are never paired
 */
public record Heading(String table, Schema schema, Set<Integer> reserved) {
  public Heading {
    if (schema.size() > Schema.MAX_COLUMNS) {
      throw new TableDeltaException(
          "%s has %d columns, and the limit is %d. Check its separator (--delimiter)."
              .formatted(table, schema.size(), Schema.MAX_COLUMNS));
    }
    Set<String> seen = new HashSet<>();
    for (int column : schema.visibleColumns()) {
      String name = schema.field(column).name();
      if (!seen.add(name)) {
        throw new TableDeltaException(
            ("%s: the header names the column \"%s\" twice. Rename one of them or, if that row is"
                    + " no header, use --skip-rows or --no-header.")
                .formatted(table, name));
      }
    }
  }

  public Heading(String table, Schema schema) {
    this(table, schema, Set.of());
  }

  /** The names of the columns that a user can see. */
  public List<String> names() {
    return schema.select(schema.visibleColumns()).names();
  }

  /** The position of the visible column that a user means by this name; -1 if there is none. */
  public int find(String name) {
    int visible = Names.find(name, names());
    return visible < 0 ? -1 : schema.visibleColumns()[visible];
  }

  /** As {@link #find}, but fails in the name of an option, and suggests the nearest. */
  public int require(String name, String option) {
    return schema.visibleColumns()[Names.require(name, names(), option, table)];
  }

  boolean isPairable(int column) {
    return !reserved.contains(column) && !schema.field(column).is(Field.Trait.HIDDEN);
  }

  String name(int column) {
    return schema.field(column).name();
  }
}
