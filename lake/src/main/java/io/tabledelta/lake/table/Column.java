package io.tabledelta.lake.table;

import io.tabledelta.binary.Portable;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.parquet.StoredField;
import io.tabledelta.error.TableDeltaException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a part of a nested one, and how it is found in a data file.
 *
 * @param id its field id, or {@link StoredField#NO_ID}
 * @param isFoundById whether a file that has field ids is searched by those
 * @param storedNames what a file may call it
 * @param members a struct's fields, a list's element, or a map's key and value
 * @param initial its value in a file that lacks it, as {@code Values.get} would give it
 */
public record Column(
    Field field,
    int id,
    boolean isFoundById,
    List<String> storedNames,
    Shape shape,
    List<Column> members,
    @Nullable Object initial) {

  /** How a column's members make up its value. */
  public enum Shape {
    FLAT,
    STRUCT,
    LIST,
    MAP
  }

  public static Field field(String name, ColumnType type, boolean isNullable) {
    return isNullable ? new Field(name, type) : new Field(name, type, Field.Trait.NOT_NULL);
  }

  public static Schema schemaOf(List<Column> columns) {
    return new Schema(columns.stream().map(Column::field).toList());
  }

  /** The type in which both formats store a new column, and which every engine reads. */
  static ColumnType storable(Field field) {
    ColumnType type = field.type();
    boolean fits =
        switch (type.kind()) {
          case DECIMAL -> Portable.PARQUET.stored(type).kind() == Kind.DECIMAL;
          case TIMESTAMP, INSTANT -> type.scale() <= 6;
          default -> true;
        };
    if (!fits) {
      throw new TableDeltaException(
          ("The column \"%s\" is %s, but Delta and Iceberg hold 38 digits and microseconds at most."
                  + " Choose its type with --type.")
              .formatted(field.name(), type));
    }
    return switch (type.kind()) {
      case INTEGER -> ColumnType.integer(type.size() > 0 && type.size() <= 32 ? 32 : 64);
      case DECIMAL -> ColumnType.decimal(type.size(), type.scale());
      case TIMESTAMP, INSTANT -> new ColumnType(type.kind(), 0, 6);
      case BOOLEAN, FLOAT, DOUBLE, DATE, BINARY -> new ColumnType(type.kind(), 0, 0);
      case TIME, TEXT, CHAR, UNTYPED, UUID, JSON, OTHER -> ColumnType.TEXT;
    };
  }

  public static TableDeltaException unimplemented(String name, Object type) {
    return new TableDeltaException(
        "The column \"%s\" has the type %s, which is not implemented. Copy the table without it."
            .formatted(name, type));
  }

  /** What a new file calls it. */
  public String storedName() {
    return isFoundById && storedNames.size() != 1 ? name() : storedNames.getFirst();
  }

  public String name() {
    return field.name();
  }

  public ColumnType type() {
    return field.type();
  }

  /** Whether no member was added, dropped, renamed or moved since a file was written. */
  boolean hasMembersOf(StoredField stored) {
    if (members.size() != stored.members().size()) {
      return false;
    }
    for (int i = 0; i < members.size(); i++) {
      Column member = members.get(i);
      StoredField own = stored.members().get(i);
      boolean isSame =
          shape != Shape.STRUCT
              || (member.findIn(stored.members()) == i && member.name().equals(own.name()));
      if (!isSame || !member.hasMembersOf(own)) {
        return false;
      }
    }
    return true;
  }

  /** Its position among a file's fields, or -1. */
  int findIn(List<StoredField> stored) {
    boolean byId = isFoundById && StoredField.haveIds(stored);
    int alike = -1;
    for (int i = 0; i < stored.size(); i++) {
      StoredField candidate = stored.get(i);
      if (byId ? candidate.id() == id : storedNames.contains(candidate.name())) {
        return i;
      }
      // Delta's names ignore case.
      if (!isFoundById && candidate.name().equalsIgnoreCase(storedName())) {
        alike = i;
      }
    }
    return alike;
  }
}
