package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.ColumnType;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Column.Equality;
import io.tabledelta.connectors.jdbc.sql.Sql;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** PostgreSQL's types as ours, and ours as PostgreSQL's. */
final class PostgresTypes {
  private static final int MICROSECONDS = 6;
  private static final int MOST_DIGITS = 1000;

  private PostgresTypes() {}

  /** The column at a position of a result. Types without a binary form here travel as text. */
  static Column column(ResultSetMetaData result, int position) throws SQLException {
    String name = result.getColumnLabel(position);
    int size =
        result.getPrecision(position) == Integer.MAX_VALUE ? 0 : result.getPrecision(position);
    int scale = result.getScale(position);
    String typeName = result.getColumnTypeName(position);
    return switch (typeName) {
      case "bool" -> plain(name, ColumnType.BOOLEAN, "bool");
      case "int2", "smallserial" -> plain(name, ColumnType.integer(16), "int2");
      case "int4", "serial" -> plain(name, ColumnType.integer(32), "int4");
      case "int8", "bigserial" -> plain(name, ColumnType.BIGINT, "int8");
      case "numeric" ->
          plain(
              name,
              size > 0 && scale <= size ? ColumnType.decimal(size, scale) : ColumnType.ANY_DECIMAL,
              typeName);
      case "float4" -> plain(name, ColumnType.FLOAT, typeName);
      case "float8" -> plain(name, ColumnType.DOUBLE, typeName);
      case "date" -> plain(name, ColumnType.DATE, typeName);
      case "time" -> plain(name, ColumnType.time(scale), typeName);
      case "timestamp" -> plain(name, ColumnType.timestamp(scale), typeName);
      case "timestamptz" -> plain(name, ColumnType.instant(scale), typeName);
      case "text", "varchar" -> plain(name, ColumnType.text(size), "text");
      case "bpchar" -> plain(name, ColumnType.fixedText(size), typeName);
      case "uuid" -> plain(name, ColumnType.UUID, typeName);
      case "json", "jsonb" -> plain(name, ColumnType.JSON, typeName).with(Equality.UNRELIABLE);
      case "bytea" -> plain(name, ColumnType.BINARY, typeName);
      case "money" -> cast(name, ColumnType.decimal(19, 2), "numeric");
      case "oid" -> cast(name, ColumnType.BIGINT, "int8");
      case "name", "char", "citext" -> cast(name, ColumnType.TEXT, "text");
      default -> cast(name, ColumnType.OTHER, "text").with(Equality.UNRELIABLE);
    };
  }

  static Column plain(String name, ColumnType type, String typeName) {
    return Column.of(name, type, typeName, typeName);
  }

  /** A column that travels as another type. The way back is known only for a table's column. */
  private static Column cast(String name, ColumnType type, String typeName) {
    return plain(name, type, typeName).converted("%s::" + typeName, "(%s)");
  }

  static String declare(ColumnType type) {
    String ticks = type.scale() >= MICROSECONDS ? "" : "(" + type.scale() + ")";
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INTEGER -> type.size() <= 16 ? "smallint" : type.size() <= 32 ? "integer" : "bigint";
      case DECIMAL -> type.size() > MOST_DIGITS ? "numeric" : Sql.sized("numeric", type);
      case FLOAT -> "real";
      case DOUBLE -> "double precision";
      case DATE -> "date";
      case TIME -> "time" + ticks;
      case TIMESTAMP -> "timestamp" + ticks;
      case INSTANT -> "timestamptz" + ticks;
      case UUID -> "uuid";
      // Not jsonb, which would respell the text and drop repeated members.
      case JSON -> "json";
      case BINARY -> "bytea";
      case TEXT, CHAR, UNTYPED, OTHER -> "text";
    };
  }
}
