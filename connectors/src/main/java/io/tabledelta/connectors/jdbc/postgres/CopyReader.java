package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.jdbc.postgres.BinaryFormat.Form;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Scan;
import io.tabledelta.spi.BatchBuilder;
import io.tabledelta.value.Scalar;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.postgresql.copy.CopyOut;

/** Decodes a binary COPY, of which the server sends each row as a message of its own. */
final class CopyReader {
  private static final VarHandle SHORT =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final List<Column> columns;
  private final Form[] forms;
  private final BatchBuilder rows;
  private final Cells[] cells;
  private byte[] text = {};

  CopyReader(Scan scan) {
    this.columns = scan.wanted();
    this.forms = BinaryFormat.forms(columns);
    this.rows = scan.builder();
    this.cells = scan.cells(rows);
  }

  void read(CopyOut copy) throws SQLException {
    int start = BinaryFormat.HEADER.length;
    for (byte[] message; (message = copy.readFromCopy()) != null; start = 0) {
      if (start < message.length && (short) SHORT.get(message, start) >= 0) {
        readRow(message, start + Short.BYTES);
      }
    }
    rows.finish();
  }

  private void readRow(byte[] row, int start) throws SQLException {
    for (int c = 0, at = start; c < forms.length; c++) {
      int length = (int) INT.get(row, at);
      at += Integer.BYTES;
      if (length < 0) {
        cells[c].addNull();
      } else {
        readCell(c, row, at, length);
        at += length;
      }
    }
    rows.endRow();
  }

  private void readCell(int column, byte[] row, int at, int length) throws SQLException {
    Cells into = cells[column];
    switch (forms[column]) {
      case BOOL -> into.addWord(row[at]);
      case INT2 -> into.addWord((short) SHORT.get(row, at));
      case INT4 -> into.addWord((int) INT.get(row, at));
      case INT8, FLOAT8 -> into.addWord((long) LONG.get(row, at));
      case TID -> into.addWord((long) LONG.get(row, at - 2) & 0xFFFF_FFFF_FFFFL);
      case FLOAT4 -> into.addDouble(Float.intBitsToFloat((int) INT.get(row, at)));
      case NUMERIC -> into.addWord(unscaled(column, row, at));
      case WIDE_NUMERIC -> addWide(row, at, into);
      case DATE -> into.addWord(day((int) INT.get(row, at)));
      case TIME ->
          into.addWord((long) LONG.get(row, at) / BinaryFormat.microsecondsPerTick(into.type()));
      case TIMESTAMP -> into.addWord(ticks(column, (long) LONG.get(row, at)));
      case BYTES -> into.addCopy(row, at, length);
      case PADDED -> into.addCopy(row, at, unpadded(row, at, length));
      case JSONB -> into.addCopy(row, at + 1, length - 1);
      case UUID ->
          into.addString(
              new UUID((long) LONG.get(row, at), (long) LONG.get(row, at + 8)).toString());
    }
  }

  private long unscaled(int column, byte[] row, int at) throws SQLException {
    int count = (short) SHORT.get(row, at);
    int sign = (short) SHORT.get(row, at + 4) & 0xFFFF;
    if (sign == BinaryFormat.NAN) {
      throw columns.get(column).misfit("NaN", "Read it through a query that casts it to numeric");
    }
    // The power of ten, in the unscaled value, at which the next digit stands.
    int exponent = 4 * (short) SHORT.get(row, at + 2) + cells[column].type().scale();
    long value = 0;
    for (int i = 0; i < count; i++, exponent -= 4) {
      int digit = (short) SHORT.get(row, at + 8 + 2 * i);
      value +=
          exponent >= 0
              ? digit * Scalar.powerOfTen(exponent)
              : digit / Scalar.powerOfTen(-exponent);
    }
    return sign == BinaryFormat.NEGATIVE ? -value : value;
  }

  private void addWide(byte[] row, int at, Cells into) {
    switch ((short) SHORT.get(row, at + 4) & 0xFFFF) {
      case BinaryFormat.NAN -> into.addString("NaN");
      case BinaryFormat.INFINITY -> into.addString("Infinity");
      case BinaryFormat.NEGATIVE_INFINITY -> into.addString("-Infinity");
      default -> addDigits(row, at, into);
    }
  }

  /** Spells every group of four digits, and then leaves out the needless zeros at both ends. */
  private void addDigits(byte[] row, int at, Cells into) {
    int count = (short) SHORT.get(row, at);
    int weight = (short) SHORT.get(row, at + 2);
    int scale = (short) SHORT.get(row, at + 6);
    int point = 1 + 4 * (Math.max(weight, 0) + 1);
    if (text.length < point + scale + 4) {
      text = new byte[2 * (point + scale + 4)];
    }
    text[point] = '.';
    for (int next = 1, i = Math.min(weight, 0); next <= point + scale; i++) {
      int group = i >= 0 && i < count ? (short) SHORT.get(row, at + 8 + 2 * i) : 0;
      for (int digit = 3; digit >= 0; digit--, group /= 10) {
        text[next + digit] = (byte) ('0' + group % 10);
      }
      next += next + 4 == point ? 5 : 4;
    }
    int start = 1;
    while (start < point - 1 && text[start] == '0') {
      start++;
    }
    if ((short) SHORT.get(row, at + 4) == BinaryFormat.NEGATIVE) {
      text[--start] = '-';
    }
    into.addCopy(text, start, point + (scale > 0 ? scale + 1 : 0) - start);
  }

  private static long day(int day) {
    return day == Integer.MAX_VALUE
        ? Long.MAX_VALUE
        : day == Integer.MIN_VALUE ? Long.MIN_VALUE : day + BinaryFormat.EPOCH_DAYS;
  }

  private long ticks(int column, long microseconds) throws SQLException {
    if (BinaryFormat.isInfinite(microseconds)) {
      return microseconds;
    }
    if (microseconds >= Long.MAX_VALUE - BinaryFormat.EPOCH_MICROSECONDS) {
      throw columns
          .get(column)
          .misfit("a time after the year 294246", "Read it through a query that casts it to text");
    }
    return (microseconds + BinaryFormat.EPOCH_MICROSECONDS)
        / BinaryFormat.microsecondsPerTick(cells[column].type());
  }

  private static int unpadded(byte[] row, int at, int length) {
    int end = length;
    while (end > 0 && row[at + end - 1] == ' ') {
      end--;
    }
    return end;
  }
}
