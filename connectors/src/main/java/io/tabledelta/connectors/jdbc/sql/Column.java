package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;

/**
 * A field, and how SQL handles it.
 *
 * @param typeName the database's name for the type, by which a dialect picks its way to move values
 * @param stagedType the type, with any collation, of a temporary column that holds its values
 * @param reading turns the column, written {@code %s}, into what a scan receives
 * @param writing turns a staged value, written {@code %s}, into what the column takes
 * @param equality how the database's {@code =} compares with ours
 */
public record Column(
    Field field,
    String typeName,
    String stagedType,
    String reading,
    String writing,
    Equality equality) {

  /** How a database's {@code =} treats a column's values. */
  public enum Equality {
    /** Just as the engine does. */
    EXACT,
    /** By a collation, under which more values may be equal. */
    LOOSE,
    /** Equal values may fail to match, so the column cannot be searched by. */
    UNRELIABLE
  }

  /** A column whose values move as they are. */
  public Column(Field field, String typeName, String stagedType) {
    this(field, typeName, stagedType, "%s", "%s", Equality.EXACT);
  }

  public String name() {
    return field.name();
  }

  public ColumnType type() {
    return field.type();
  }

  public Column with(Field other) {
    return new Column(other, typeName, stagedType, reading, writing, equality);
  }

  public Column with(Equality other) {
    return new Column(field, typeName, stagedType, reading, writing, other);
  }

  public Column converted(String reading, String writing) {
    return new Column(field, typeName, stagedType, reading, writing, equality);
  }

  String read(String column) {
    return reading.replace("%s", column);
  }

  String write(String value) {
    return writing.replace("%s", value);
  }

  /** Whether a staged value needs SQL to become the column's. */
  public boolean isConverted() {
    return !writing.equals("%s");
  }
}
