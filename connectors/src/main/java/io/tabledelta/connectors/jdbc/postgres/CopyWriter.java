package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.jdbc.postgres.BinaryFormat.Form;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.EncodedRows;
import io.tabledelta.value.Scalar;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.postgresql.util.ByteConverter;

/** Encodes rows for a binary COPY. */
final class CopyWriter extends EncodedRows {
  /** Room for a length and any value that is a word. */
  private static final int WORD_ROOM = 32;

  private final Form[] forms;

  /** The digits of a word's numeric, the lowest first. */
  private final short[] digits = new short[6];

  CopyWriter(List<Column> columns, Iterable<Rows> rows) {
    super(rows);
    this.forms = BinaryFormat.forms(columns);
  }

  @Override
  protected void start() {
    room(BinaryFormat.HEADER.length).put(BinaryFormat.HEADER);
  }

  @Override
  protected void encode(Rows rows, int row) {
    room(Short.BYTES).putShort((short) forms.length);
    for (int c = 0; c < forms.length; c++) {
      Cells cells = rows.column(c);
      if (cells.isNull(row)) {
        room(Integer.BYTES).putInt(-1);
      } else {
        encode(forms[c], cells, row, room(WORD_ROOM));
      }
    }
  }

  private void encode(Form form, Cells cells, int row, ByteBuffer to) {
    long word = cells.word(row);
    switch (form) {
      case BOOL -> to.putInt(1).put((byte) word);
      case INT2 -> to.putInt(2).putShort((short) word);
      case INT4 -> to.putInt(4).putInt((int) word);
      case INT8, FLOAT8 -> to.putInt(8).putLong(word);
      case TID -> to.putInt(6).putInt((int) (word >> 16)).putShort((short) word);
      case FLOAT4 -> to.putInt(4).putFloat((float) cells.doubleValue(row));
      case NUMERIC -> putNumeric(word, cells.type().scale(), to);
      case WIDE_NUMERIC -> putBytes(numeric(cells.string(row)));
      case DATE -> to.putInt(4).putInt(day(word));
      case TIME -> to.putInt(8).putLong(word * BinaryFormat.microsecondsPerTick(cells.type()));
      case TIMESTAMP -> to.putInt(8).putLong(microseconds(word, cells.type()));
      case UUID -> putBytes(HexFormat.of().parseHex(cells.string(row).replace("-", "")));
      case JSONB -> {
        to.putInt(cells.length(row) + 1).put((byte) 1);
        put(cells, row);
      }
      case BYTES, PADDED -> {
        to.putInt(cells.length(row));
        put(cells, row);
      }
    }
  }

  private void putBytes(byte[] bytes) {
    room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private void putNumeric(long unscaled, int scale, ByteBuffer to) {
    long rest = Math.abs(unscaled);
    int count = 0;
    if (scale % 4 != 0) {
      long unit = Scalar.powerOfTen(scale % 4);
      digits[count++] = (short) (rest % unit * (BinaryFormat.NUMERIC_BASE / unit));
      rest /= unit;
    }
    for (; rest != 0; rest /= BinaryFormat.NUMERIC_BASE) {
      digits[count++] = (short) (rest % BinaryFormat.NUMERIC_BASE);
    }
    to.putInt(8 + 2 * count)
        .putShort((short) count)
        .putShort((short) (count - 1 - (scale + 3) / 4));
    to.putShort((short) (unscaled < 0 ? BinaryFormat.NEGATIVE : 0)).putShort((short) scale);
    while (count > 0) {
      to.putShort(digits[--count]);
    }
  }

  private static byte[] numeric(String text) {
    return switch (text) {
      case "NaN" -> special(BinaryFormat.NAN);
      case "Infinity" -> special(BinaryFormat.INFINITY);
      case "-Infinity" -> special(BinaryFormat.NEGATIVE_INFINITY);
      default -> ByteConverter.numeric(new BigDecimal(text));
    };
  }

  private static byte[] special(int sign) {
    return ByteBuffer.allocate(8).putShort(4, (short) sign).array();
  }

  /** A finite day that is out of range stays so, for the server to refuse. */
  private static int day(long day) {
    return BinaryFormat.isInfinite(day)
        ? Math.clamp(day, Integer.MIN_VALUE, Integer.MAX_VALUE)
        : Math.clamp(day - BinaryFormat.EPOCH_DAYS, Integer.MIN_VALUE + 1, Integer.MAX_VALUE - 1);
  }

  private static long microseconds(long ticks, ColumnType type) {
    if (BinaryFormat.isInfinite(ticks)) {
      return ticks;
    }
    try {
      return Math.subtractExact(
          Math.multiplyExact(ticks, BinaryFormat.microsecondsPerTick(type)),
          BinaryFormat.EPOCH_MICROSECONDS);
    } catch (ArithmeticException _) {
      return Long.MIN_VALUE + 1;
    }
  }
}
