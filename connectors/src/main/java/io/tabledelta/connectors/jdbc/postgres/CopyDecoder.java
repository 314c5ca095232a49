package io.tabledelta.connectors.jdbc.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.jdbc.postgres.BinaryFormat.Form;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Scan;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Scalar;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** Turns views of binary COPY's fields into cells, in place. Any thread may use it. */
final class CopyDecoder {
  private final String table;
  private final List<Column> columns;
  private final Form[] forms;

  CopyDecoder(Scan scan) {
    this.table = Objects.toString(scan.relation().table(), "the query");
    this.columns = scan.wanted();
    this.forms = BinaryFormat.forms(columns);
  }

  /** Decodes the cells from {@code first} on. */
  void decode(int field, Cells cells, int first) {
    Form form = forms[field];
    switch (form) {
      case BYTES -> {}
      case NUMERIC -> decodeNumerics(field, cells, first);
      case WIDE_NUMERIC, PADDED, JSONB, UUID -> {
        for (int row = first; row < cells.size(); row++) {
          if (!cells.isNull(row)) {
            decodeBytes(form, cells, row);
          }
        }
      }
      case BOOL, INT2, INT4, INT8, TID, FLOAT8 -> decodeIntegers(cells, first);
      case FLOAT4, DATE, TIME, TIMESTAMP -> {
        decodeIntegers(cells, first);
        adapt(field, cells, first);
      }
    }
  }

  private static void decodeIntegers(Cells cells, int first) {
    long[] words = cells.words();
    int[] lengths = cells.lengths();
    for (int row = first, end = cells.size(); row < end; row++) {
      if (lengths[row] != Cells.NULL) {
        words[row] =
            Long.reverseBytes(Memory.getLong(words[row])) >> (Long.SIZE - Byte.SIZE * lengths[row]);
        lengths[row] = 0;
      }
    }
  }

  /** Turns the integers that were sent into the words of their type. */
  private void adapt(int field, Cells cells, int first) {
    Form form = forms[field];
    long perTick = BinaryFormat.microsecondsPerTick(cells.type());
    long[] words = cells.words();
    for (int row = first, end = cells.size(); row < end; row++) {
      long sent = words[row];
      if (cells.isNull(row)) {
        continue;
      }
      if (form == Form.TIMESTAMP) {
        words[row] = ticks(field, sent, perTick);
      } else if (form == Form.DATE) {
        words[row] = day(sent);
      } else if (form == Form.TIME) {
        words[row] = sent / perTick;
      } else {
        words[row] = Double.doubleToLongBits(Float.intBitsToFloat((int) sent));
      }
    }
  }

  private static long day(long sent) {
    return sent == Integer.MAX_VALUE
        ? Long.MAX_VALUE
        : sent == Integer.MIN_VALUE ? Long.MIN_VALUE : sent + BinaryFormat.EPOCH_DAYS;
  }

  private long ticks(int field, long microseconds, long perTick) {
    if (BinaryFormat.isInfinite(microseconds)) {
      return microseconds;
    }
    if (microseconds >= Long.MAX_VALUE - BinaryFormat.EPOCH_MICROSECONDS) {
      throw misfit(field, "a time after the year 294246", "text");
    }
    long since1970 = microseconds + BinaryFormat.EPOCH_MICROSECONDS;
    return perTick == 1 ? since1970 : since1970 / perTick;
  }

  private void decodeNumerics(int field, Cells cells, int first) {
    int scale = cells.type().scale();
    for (int row = first, end = cells.size(); row < end; row++) {
      if (!cells.isNull(row)) {
        cells.set(row, unscaled(field, cells.address(row), scale), 0);
      }
    }
  }

  private long unscaled(int field, long at, int scale) {
    int sign = part(at, 2) & 0xFFFF;
    if (sign == BinaryFormat.NAN) {
      throw misfit(field, "NaN", "numeric");
    }
    // The power of ten, in the unscaled value, at which the next digit stands.
    int exponent = 4 * part(at, 1) + scale;
    long value = 0;
    for (int i = 0, count = part(at, 0); i < count; i++, exponent -= 4) {
      int digit = part(at, 4 + i);
      value +=
          exponent >= 0
              ? digit * Scalar.powerOfTen(exponent)
              : digit / Scalar.powerOfTen(-exponent);
    }
    return sign == BinaryFormat.NEGATIVE ? -value : value;
  }

  /** One of a numeric's 16-bit parts. */
  private static short part(long numeric, int index) {
    return Short.reverseBytes((short) Memory.getInt(numeric + 2L * index));
  }

  private TableDeltaException misfit(int field, String value, String cast) {
    SQLException misfit =
        columns.get(field).misfit(value, "Read it through a query that casts it to " + cast);
    return new TableDeltaException("Cannot read " + table + ": " + misfit.getMessage() + ".");
  }

  private static void decodeBytes(Form form, Cells cells, int row) {
    long at = cells.address(row);
    int length = cells.length(row);
    switch (form) {
      case JSONB -> cells.set(row, at + 1, length - 1);
      case UUID ->
          setText(
              cells,
              row,
              new UUID(
                      Long.reverseBytes(Memory.getLong(at)),
                      Long.reverseBytes(Memory.getLong(at + 8)))
                  .toString());
      case PADDED -> {
        while (length > 0 && Memory.getByte(at + length - 1) == ' ') {
          length--;
        }
        cells.set(row, at, length);
      }
      default -> {
        switch (part(at, 2) & 0xFFFF) {
          case BinaryFormat.NAN -> setText(cells, row, "NaN");
          case BinaryFormat.INFINITY -> setText(cells, row, "Infinity");
          case BinaryFormat.NEGATIVE_INFINITY -> setText(cells, row, "-Infinity");
          default -> setDigits(cells, row, at);
        }
      }
    }
  }

  /** Spells every group of four digits, and then leaves out the needless zeros at both ends. */
  private static void setDigits(Cells cells, int row, long at) {
    int count = part(at, 0);
    int weight = part(at, 1);
    int scale = part(at, 3);
    int whole = 4 * (Math.max(weight, 0) + 1);
    long start = cells.space(1 + whole + 1 + scale + 3) + 1;
    long point = start + whole;
    Memory.putByte(point, (byte) '.');
    long next = start;
    for (int i = Math.min(weight, 0); next <= point + scale; i++) {
      int group = i >= 0 && i < count ? part(at, 4 + i) : 0;
      for (int digit = 3; digit >= 0; digit--, group /= 10) {
        Memory.putByte(next + digit, (byte) ('0' + group % 10));
      }
      next += next + 4 == point ? 5 : 4;
    }
    while (start < point - 1 && Memory.getByte(start) == '0') {
      start++;
    }
    if (part(at, 2) == BinaryFormat.NEGATIVE) {
      Memory.putByte(--start, (byte) '-');
    }
    cells.set(row, start, (int) (point + (scale > 0 ? scale + 1 : 0) - start));
  }

  private static void setText(Cells cells, int row, String text) {
    long address = cells.space(text.length());
    Memory.copy(text.getBytes(US_ASCII), 0, address, text.length());
    cells.set(row, address, text.length());
  }
}
