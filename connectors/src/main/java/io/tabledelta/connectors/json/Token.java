package io.tabledelta.connectors.json;

import io.tabledelta.column.ColumnType;

/** The sorts of JSON value, each a bit, so that an int holds all that a column has. */
final class Token {
  static final int NULL = 0;
  static final int BOOLEAN = 1;

  /** A whole number of up to 18 digits. */
  static final int INTEGER = 2;

  /** Any other number without an exponent; also NaN and the infinities, as Python writes them. */
  static final int DECIMAL = 4;

  static final int EXPONENT = 8;
  static final int STRING = 16;
  static final int ESCAPED_STRING = 32;
  static final int NESTED = 64;

  private Token() {}

  /** The type of a column that has these tokens. Strings may spell dates, so they are untyped. */
  static ColumnType type(int tokens) {
    if ((tokens & NESTED) != 0) {
      return ColumnType.JSON;
    }
    if (tokens == NULL || (tokens & ~(INTEGER | DECIMAL | EXPONENT)) != 0) {
      return tokens == BOOLEAN ? ColumnType.BOOLEAN : ColumnType.UNTYPED;
    }
    return tokens == INTEGER ? ColumnType.BIGINT : ColumnType.ANY_DECIMAL;
  }
}
