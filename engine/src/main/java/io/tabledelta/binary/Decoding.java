package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Memory;
import java.time.Duration;
import java.util.HexFormat;

/** A column's type, and the conversion that brings its stored cells to that type. */
public record Decoding(ColumnType type, Conversion conversion) {
  private static final long ONES = 0x0101_0101_0101_0101L;

  public static Decoding plain(ColumnType type) {
    return new Decoding(type, Conversion.NONE);
  }

  /** From sign-extended integers. An unsigned type becomes the next wider one. */
  public static Decoding integer(int bits, boolean signed) {
    if (signed) {
      return plain(ColumnType.integer(bits));
    }
    if (bits == Long.SIZE) {
      return new Decoding(ColumnType.decimal(20, 0), Conversion.eachCell(Decimals::fromUnsigned));
    }
    return new Decoding(
        ColumnType.integer(bits * 2),
        (cells, first) -> {
          long[] words = cells.words();
          for (int row = first; row < cells.size(); row++) {
            words[row] &= (1L << bits) - 1;
          }
        });
  }

  /** From the bits of a floating-point number of this width. */
  public static Decoding floating(int bits) {
    if (bits == Double.SIZE) {
      return plain(ColumnType.DOUBLE);
    }
    return new Decoding(
        ColumnType.FLOAT,
        (cells, first) -> {
          long[] words = cells.words();
          for (int row = first; row < cells.size(); row++) {
            float value =
                bits == Float.SIZE
                    ? Float.intBitsToFloat((int) words[row])
                    : Float.float16ToFloat((short) words[row]);
            words[row] = Double.doubleToRawLongBits(value);
          }
        });
  }

  /** From 32-bit days, whose extremes are the infinities. */
  public static Decoding date() {
    return new Decoding(ColumnType.DATE, infinities(Integer.MAX_VALUE));
  }

  /** From 64-bit ticks, whose extremes are the infinities. */
  public static Decoding moment(int scale, boolean zoned) {
    Conversion conversion = infinities(Long.MAX_VALUE);
    return new Decoding(
        zoned ? ColumnType.instant(scale) : ColumnType.timestamp(scale),
        scale == 0 ? conversion.then(Conversion.eachCell(Decoding::checkSeconds)) : conversion);
  }

  /** Finer ticks cannot pass the calendar's ends. */
  private static void checkSeconds(Cells cells, int row) {
    long seconds = cells.word(row);
    MalformedException.require(
        seconds == Long.MAX_VALUE
            || seconds == Long.MIN_VALUE
            || Math.abs(seconds) <= Long.MAX_VALUE / 1000,
        "a time lies beyond the calendar");
  }

  private static Conversion infinities(long infinity) {
    return (cells, first) -> {
      long[] words = cells.words();
      for (int row = first, size = cells.size(); row < size; row++) {
        if (words[row] == infinity || words[row] <= -infinity) {
          words[row] = words[row] > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
        }
      }
    };
  }

  /** From views of 16 bytes. */
  public static Decoding uuid() {
    return new Decoding(ColumnType.UUID, Conversion.eachCell(Decoding::spellUuid));
  }

  private static void spellUuid(Cells cells, int row) {
    long text = cells.space(36);
    long bytes = cells.address(row);
    long second = hex(Memory.getInt(bytes + 4));
    long third = hex(Memory.getInt(bytes + 8));
    Memory.putLong(text, hex(Memory.getInt(bytes)));
    Memory.putLong(text + 8, '-' | (second & 0xFFFF_FFFFL) << 8 | (long) '-' << 40);
    Memory.putInt(text + 14, (int) (second >>> 32));
    Memory.putLong(text + 18, '-' | (third & 0xFFFF_FFFFL) << 8 | (long) '-' << 40);
    Memory.putInt(text + 24, (int) (third >>> 32));
    Memory.putLong(text + 28, hex(Memory.getInt(bytes + 12)));
    cells.set(row, text, 36);
  }

  /** The eight hexadecimal digits of four bytes, both in the order of memory. */
  private static long hex(int bytes) {
    long spread = Integer.toUnsignedLong(bytes);
    spread = (spread | spread << 16) & 0x0000_FFFF_0000_FFFFL;
    spread = (spread | spread << 8) & 0x00FF_00FF_00FF_00FFL;
    long digits = (spread >>> 4 | spread << 8) & (ONES * 0x0F);
    long letters = ((digits + ONES * 6) >>> 4) & ONES;
    return digits + ONES * '0' + letters * ('a' - '0' - 10);
  }

  /** Writes the 16 bytes of a UUID cell. */
  static void storeUuid(Cells cells, int row, long to) {
    MalformedException.require(cells.length(row) == 36, "a UUID does not have 36 characters");
    long next = cells.address(row);
    for (int i = 0; i < 16; i++) {
      next += i == 4 || i == 6 || i == 8 || i == 10 ? 1 : 0;
      int high = HexFormat.fromHexDigit(Memory.getByte(next++));
      Memory.putByte(to + i, (byte) (high << 4 | HexFormat.fromHexDigit(Memory.getByte(next++))));
    }
  }

  /** Sets a cell to a span of time in ISO 8601, such as P1M2DT3H. Its parts do not mix. */
  public static void setInterval(Cells cells, int row, int months, int days, Duration time) {
    String date = (months == 0 ? "" : months + "M") + (days == 0 ? "" : days + "D");
    String clock = time.isZero() && !date.isEmpty() ? "" : time.toString().substring(1);
    setText(cells, row, "P" + date + clock);
  }

  static void setText(Cells cells, int row, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    long address = cells.space(bytes.length);
    Memory.copy(bytes, 0, address, bytes.length);
    cells.set(row, address, bytes.length);
  }
}
