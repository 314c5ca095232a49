package io.tabledelta.lake.table;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.parquet.StoredField;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where one data file has a column of the table.
 *
 * @param position among the file's columns; -1 where all rows have {@code constant}
 * @param conversion turns a stored value into the table's; null if the cells are held alike
 */
record FileColumn(
    Column column,
    int position,
    ColumnType storedType,
    @Nullable Object constant,
    @Nullable UnaryOperator<Object> conversion) {

  static FileColumn of(
      Column column,
      DataFile file,
      Map<Column, @Nullable Object> partition,
      List<StoredField> fields,
      Schema schema) {
    ColumnType type = column.type();
    if (partition.containsKey(column)) {
      return new FileColumn(column, -1, type, partition.get(column), null);
    }
    int position = column.findIn(fields);
    if (position < 0) {
      if (column.initial() == null && column.field().is(Field.Trait.NOT_NULL)) {
        throw new TableDeltaException(
            "%s lacks the required column \"%s\". Repair the table."
                .formatted(file.path(), column.name()));
      }
      return new FileColumn(column, -1, type, column.initial(), null);
    }
    StoredField field = fields.get(position);
    ColumnType stored = schema.field(position).type();
    if (!canBecome(stored.kind(), type.kind())) {
      throw new TableDeltaException(
          "%s holds \"%s\" as %s, which cannot be read as the table's %s. Repair the table."
              .formatted(file.path(), column.name(), stored, type));
    }
    UnaryOperator<Object> conversion =
        !column.hasMembersOf(field)
            ? value -> NestedProjection.apply(value.toString(), column, field)
            : stored.isHeldLike(type) ? null : value -> widen(value, type);
    return new FileColumn(column, position, stored, null, conversion);
  }

  /** The widenings that the formats allow, and the ways in which writers leave a type unsaid. */
  private static boolean canBecome(Kind stored, Kind wanted) {
    return stored == wanted
        || switch (wanted) {
          case DECIMAL -> stored == Kind.INTEGER;
          case DOUBLE -> stored == Kind.FLOAT || stored == Kind.INTEGER;
          case TIMESTAMP -> stored.isMoment();
          case INSTANT -> stored == Kind.TIMESTAMP;
          case TEXT -> !stored.isScalar();
          case UUID -> stored == Kind.BINARY;
          case BINARY -> stored.isText();
          default -> false;
        };
  }

  private static Object widen(Object value, ColumnType type) {
    return switch (value) {
      case LocalDate day when type.kind() != Kind.DATE -> day.atStartOfDay();
      case Number number when type.kind() == Kind.DECIMAL ->
          new BigDecimal(number.toString()).setScale(type.scale());
      case byte[] bytes when type.kind() == Kind.UUID -> {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        yield new UUID(halves.getLong(), halves.getLong());
      }
      default -> value;
    };
  }

  boolean isStoredAsItIs() {
    return position >= 0 && conversion == null;
  }

  /** Whether it gives the same cells as another column of the same file. */
  boolean readsLike(FileColumn other) {
    return position == other.position
        && column.type().equals(other.column.type())
        && column.members().equals(other.column.members())
        && Objects.deepEquals(constant, other.constant);
  }

  void addConstants(int count, Cells into) {
    if (count > 0) {
      Values.add(into, constant == null ? null : widen(constant, column.type()));
      for (int i = 1, first = into.size() - 1; i < count; i++) {
        into.addView(into, first);
      }
    }
  }

  void addConverted(Cells stored, Cells into) {
    for (int row = 0; row < stored.size(); row++) {
      Object value = Values.get(stored, row);
      Values.add(into, value == null ? null : Objects.requireNonNull(conversion).apply(value));
    }
  }
}
