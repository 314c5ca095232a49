package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.ColumnType;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.value.Scalar;
import java.util.List;

/** What reading and writing PostgreSQL's binary COPY format share. */
final class BinaryFormat {
  /** The signature, the flags, and the length of an extension. */
  static final byte[] HEADER = {
    'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
  };

  /** From 1970 to 2000, from which PostgreSQL counts. */
  static final long EPOCH_DAYS = 10_957;

  static final long EPOCH_MICROSECONDS = EPOCH_DAYS * Scalar.SECONDS_PER_DAY * 1_000_000;

  /** A numeric is a count, weight, sign and scale, then digits of this base, all 16 bits wide. */
  static final int NUMERIC_BASE = 10_000;

  static final int NEGATIVE = 0x4000;
  static final int NAN = 0xC000;
  static final int INFINITY = 0xD000;
  static final int NEGATIVE_INFINITY = 0xF000;

  /** How a value lies in its field. */
  enum Form {
    BOOL,
    INT2,
    INT4,
    INT8,
    TID,
    FLOAT4,
    FLOAT8,
    NUMERIC,
    WIDE_NUMERIC,
    DATE,
    TIME,
    TIMESTAMP,
    BYTES,
    PADDED,
    JSONB,
    UUID
  }

  private BinaryFormat() {}

  static Form[] forms(List<Column> columns) {
    return columns.stream().map(BinaryFormat::form).toArray(Form[]::new);
  }

  private static Form form(Column column) {
    ColumnType type = column.type();
    return switch (type.kind()) {
      case BOOLEAN -> Form.BOOL;
      case INTEGER ->
          column.typeName().equals("tid")
              ? Form.TID
              : type.size() == 16 ? Form.INT2 : type.size() == 32 ? Form.INT4 : Form.INT8;
      case DECIMAL -> type.isWord() ? Form.NUMERIC : Form.WIDE_NUMERIC;
      case FLOAT -> Form.FLOAT4;
      case DOUBLE -> Form.FLOAT8;
      case DATE -> Form.DATE;
      case TIME -> Form.TIME;
      case TIMESTAMP, INSTANT -> Form.TIMESTAMP;
      case CHAR -> Form.PADDED;
      case UUID -> Form.UUID;
      case JSON -> column.typeName().equals("jsonb") ? Form.JSONB : Form.BYTES;
      case TEXT, UNTYPED, BINARY, OTHER -> Form.BYTES;
    };
  }

  static long microsecondsPerTick(ColumnType type) {
    return Scalar.powerOfTen(6 - type.scale());
  }

  static boolean isInfinite(long word) {
    return word == Long.MAX_VALUE || word == Long.MIN_VALUE;
  }
}
