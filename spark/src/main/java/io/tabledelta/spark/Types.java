package io.tabledelta.spark;

import io.tabledelta.column.ColumnType;
import io.tabledelta.error.TableDeltaException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Spark's types as the engine's, and the few conversions on the way in and out. */
final class Types {
  /** Spark's own settings would drop NULL fields, cut times short, and read a misfit as NULL. */
  static final Map<String, String> EXACT_TEXT =
      Map.of(
          "ignoreNullFields", "false",
          "timeZone", "UTC",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
          "mode", "FAILFAST");

  private static final int MICROSECONDS = 6;

  private Types() {}

  static ColumnType columnType(StructField field, String table) {
    ColumnType type = columnType(declared(field));
    if (type == null) {
      throw new TableDeltaException(
          "%s: the column \"%s\" has the type %s, which cannot be compared on Spark. Cast it to a string, or drop it."
              .formatted(table, field.name(), field.dataType().catalogString()));
    }
    return type;
  }

  /** Spark calls CHAR and VARCHAR columns strings, and keeps the truth in their metadata. */
  private static DataType declared(StructField field) {
    Option<DataType> raw = CharVarcharUtils.getRawType(field.metadata());
    return raw.isDefined() ? raw.get() : field.dataType();
  }

  private static @Nullable ColumnType columnType(DataType type) {
    return switch (type) {
      case BooleanType _ -> ColumnType.BOOLEAN;
      case ByteType _, ShortType _, IntegerType _, LongType _ ->
          ColumnType.integer(type.defaultSize() * Byte.SIZE);
      case FloatType _ -> ColumnType.FLOAT;
      case DoubleType _ -> ColumnType.DOUBLE;
      case DecimalType decimal -> ColumnType.decimal(decimal.precision(), decimal.scale());
      case DateType _ -> ColumnType.DATE;
      case TimestampType _ -> ColumnType.instant(MICROSECONDS);
      case TimestampNTZType _ -> ColumnType.timestamp(MICROSECONDS);
      case CharType fixed -> ColumnType.fixedText(fixed.length());
      case VarcharType varying -> ColumnType.text(varying.length());
      case StringType _, NullType _ -> ColumnType.TEXT;
      case BinaryType _ -> ColumnType.BINARY;
      case ArrayType array -> nested(Stream.of(array.elementType()));
      case MapType map when map.keyType() instanceof StringType ->
          nested(Stream.of(map.valueType()));
      case StructType struct -> nested(Stream.of(struct.fields()).map(StructField::dataType));
      default -> null;
    };
  }

  private static @Nullable ColumnType nested(Stream<DataType> parts) {
    return parts.allMatch(part -> columnType(part) != null) ? ColumnType.JSON : null;
  }

  static boolean isNested(DataType type) {
    return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
  }

  /**
   * The rows in types that column vectors hold simply. A Dataset that has only those stays as it
   * is.
   */
  static Dataset<Row> flatten(Dataset<Row> rows) {
    StructField[] fields = rows.schema().fields();
    Column any = column(0);
    boolean isFlat = Stream.of(fields).allMatch(field -> flatten(field, any).equals(any));
    return isFlat ? rows : convert(rows, fields, Types::flatten);
  }

  private static Column flatten(StructField field, Column column) {
    return switch (declared(field)) {
      case CharType _ -> functions.rtrim(column);
      case NullType _ -> column.cast(DataTypes.StringType);
      default -> isNested(field.dataType()) ? functions.to_json(column, EXACT_TEXT) : column;
    };
  }

  /** The columns as which Spark can read {@link Records} in place. */
  static StructType packed(StructType type) {
    StructType packed = new StructType();
    for (StructField field : type.fields()) {
      packed = packed.add(field.name(), packed(field.dataType()));
    }
    return packed;
  }

  private static DataType packed(DataType type) {
    return switch (type) {
      case FloatType _ -> DataTypes.DoubleType;
      case DecimalType decimal when decimal.precision() > ColumnType.WORD_DIGITS ->
          DataTypes.StringType;
      case NullType _ -> DataTypes.StringType;
      default -> isNested(type) ? DataTypes.StringType : type;
    };
  }

  /** Gives rows of the {@link #packed} columns their own types again. */
  static Dataset<Row> unpack(Dataset<Row> packed, StructType type) {
    return convert(
        packed,
        type.fields(),
        (field, column) ->
            isNested(field.dataType())
                ? functions.from_json(column, field.dataType(), EXACT_TEXT)
                : field.dataType() instanceof NullType ? column : column.cast(field.dataType()));
  }

  /** Finds each column by its position, since Spark would take a name apart at its dots. */
  private static Dataset<Row> convert(
      Dataset<Row> rows, StructField[] fields, BiFunction<StructField, Column, Column> conversion) {
    Column[] columns = new Column[fields.length];
    Arrays.setAll(
        columns,
        c -> conversion.apply(fields[c], column(c)).as(fields[c].name(), fields[c].metadata()));
    return numbered(rows).select(columns);
  }

  /** The rows under the names that {@link #column} knows. */
  static Dataset<Row> numbered(Dataset<Row> rows) {
    return rows.toDF(
        IntStream.range(0, rows.schema().size()).mapToObj(c -> "c" + c).toArray(String[]::new));
  }

  static Column column(int position) {
    return functions.col("c" + position);
  }
}
