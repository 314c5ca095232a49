package io.tabledelta.spark;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/** Some rows of Spark's column vectors, from the row {@code first} on. */
record VectorBatch(ColumnarBatch vectors, int first, int size) implements Batch {
  private static final int REMEMBERED = 512;

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    for (int i = 0; i < columns.length; i++) {
      ColumnVector vector = vectors.column(columns[i]);
      if (into[i].type().isWord()) {
        readWords(vector, rows, from, to, into[i]);
      } else if (vector instanceof WritableColumnVector coded && coded.hasDictionary()) {
        readCoded(coded, rows, from, to, into[i]);
      } else {
        for (int at = from; at < to; at++) {
          addBytes(vector, first + rows[at], into[i]);
        }
      }
    }
  }

  /** How a vector holds a value that is one word to the engine. */
  private enum Storage {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL
  }

  private static Storage storage(ColumnVector vector) {
    return switch (vector.dataType()) {
      case BooleanType _ -> Storage.BOOLEAN;
      case ByteType _ -> Storage.BYTE;
      case ShortType _ -> Storage.SHORT;
      case IntegerType _, DateType _ -> Storage.INT;
      case FloatType _ -> Storage.FLOAT;
      case DoubleType _ -> Storage.DOUBLE;
      case DecimalType decimal when vector instanceof WritableColumnVector ->
          decimal.precision() <= Decimal.MAX_INT_DIGITS() ? Storage.INT : Storage.LONG;
      case DecimalType _ -> Storage.DECIMAL;
      default -> Storage.LONG;
    };
  }

  private void readWords(ColumnVector vector, int[] rows, int from, int to, Cells into) {
    Storage storage = storage(vector);
    boolean hasNull = vector.hasNull();
    int shift = into.extend(to - from) - from;
    long[] words = into.words();
    int[] lengths = into.lengths();
    for (int at = from; at < to; at++) {
      int row = first + rows[at];
      boolean isNull = hasNull && vector.isNullAt(row);
      lengths[shift + at] = isNull ? Cells.NULL : 0;
      words[shift + at] =
          isNull
              ? 0
              : switch (storage) {
                case BOOLEAN -> vector.getBoolean(row) ? 1 : 0;
                case BYTE -> vector.getByte(row);
                case SHORT -> vector.getShort(row);
                case INT -> vector.getInt(row);
                case LONG -> vector.getLong(row);
                case FLOAT -> Double.doubleToLongBits(vector.getFloat(row));
                case DOUBLE -> Double.doubleToLongBits(vector.getDouble(row));
                case DECIMAL -> decimal(vector, row, into.type()).toUnscaledLong();
              };
    }
  }

  /**
   * Spark decodes a dictionary's entry anew for each cell, so a repeat points at an earlier cell.
   */
  private void readCoded(WritableColumnVector vector, int[] rows, int from, int to, Cells into) {
    WritableColumnVector ids = vector.getDictionaryIds();
    int[] seenIds = new int[REMEMBERED];
    int[] seenCells = new int[REMEMBERED];
    Arrays.fill(seenIds, -1);
    for (int at = from; at < to; at++) {
      int row = first + rows[at];
      if (vector.isNullAt(row)) {
        into.addNull();
        continue;
      }
      int id = ids.getDictId(row);
      int slot = id & (REMEMBERED - 1);
      if (seenIds[slot] == id) {
        into.addView(into, seenCells[slot]);
      } else {
        seenIds[slot] = id;
        seenCells[slot] = into.size();
        addBytes(vector, row, into);
      }
    }
  }

  private static void addBytes(ColumnVector vector, int row, Cells into) {
    Kind kind = into.type().kind();
    if (vector.isNullAt(row)) {
      into.addNull();
    } else if (kind == Kind.DECIMAL) {
      into.addString(decimal(vector, row, into.type()).toJavaBigDecimal().toPlainString());
    } else if (kind == Kind.BINARY) {
      byte[] bytes = vector.getBinary(row);
      into.addCopy(bytes, 0, bytes.length);
    } else {
      UTF8String text = vector.getUTF8String(row);
      text.writeToMemory(null, into.addSpace(text.numBytes()));
    }
  }

  private static Decimal decimal(ColumnVector vector, int row, ColumnType type) {
    return vector.getDecimal(row, type.size(), type.scale());
  }
}
