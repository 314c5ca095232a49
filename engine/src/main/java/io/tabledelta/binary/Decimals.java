package io.tabledelta.binary;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Digits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** Decimals stored as unscaled two's-complement integers of any width. */
public final class Decimals {
  private static final int MAX_DIGITS = 1000;
  private static final int MAX_BYTES = 512;
  private static final String TOO_WIDE = "a decimal has more digits than its type allows";

  private Decimals() {}

  private static ColumnType type(int digits, int scale) {
    require(
        digits > 0 && digits <= MAX_DIGITS && scale >= -MAX_DIGITS && scale <= MAX_DIGITS,
        "a decimal type has an impossible precision or scale");
    return scale < 0 || scale > digits ? ColumnType.ANY_DECIMAL : ColumnType.decimal(digits, scale);
  }

  /** From words that hold the unscaled value. */
  public static Decoding fromWords(int digits, int scale) {
    ColumnType type = type(digits, scale);
    return type.isWord()
        ? Decoding.plain(type)
        : new Decoding(
            type, Conversion.eachCell((cells, row) -> spell(cells, row, cells.word(row), scale)));
  }

  /** From views of the unscaled value's bytes. */
  public static Decoding fromBytes(int digits, int scale, ByteOrder order) {
    ColumnType type = type(digits, scale);
    boolean isWord = type.isWord();
    boolean bigEndian = order.equals(ByteOrder.BIG_ENDIAN);
    return new Decoding(
        type,
        (cells, first) -> {
          for (int row = first; row < cells.size(); row++) {
            if (!cells.isNull(row)) {
              convert(cells, row, scale, isWord, bigEndian);
            }
          }
        });
  }

  private static void convert(Cells cells, int row, int scale, boolean isWord, boolean bigEndian) {
    long address = cells.address(row);
    int length = cells.length(row);
    long low;
    boolean fits;
    if (length == 2 * Long.BYTES) {
      long first = Memory.getLong(address);
      long second = Memory.getLong(address + Long.BYTES);
      low = bigEndian ? Long.reverseBytes(second) : first;
      fits = (bigEndian ? first : second) == low >> 63;
    } else {
      require(length > 0 && length <= MAX_BYTES, "a decimal has an impossible width");
      low = byteAt(address, length, 0, bigEndian);
      fits = true;
      for (int i = 1; i < length; i++) {
        fits &= low << 8 >> 8 == low;
        low = low << 8 | (byteAt(address, length, i, bigEndian) & 0xFF);
      }
    }
    if (isWord) {
      require(fits, TOO_WIDE);
      cells.set(row, low, 0);
    } else if (fits) {
      spell(cells, row, low, scale);
    } else {
      byte[] bytes = new byte[length];
      for (int i = 0; i < length; i++) {
        bytes[i] = byteAt(address, length, i, bigEndian);
      }
      Decoding.setText(cells, row, new BigDecimal(new BigInteger(bytes), scale).toPlainString());
    }
  }

  /** The byte of this rank, counted from the most significant. */
  private static byte byteAt(long address, int length, int rank, boolean bigEndian) {
    return Memory.getByte(address + (bigEndian ? rank : length - 1 - rank));
  }

  static void fromUnsigned(Cells cells, int row) {
    if (cells.word(row) >= 0) {
      spell(cells, row, cells.word(row), 0);
    } else {
      Decoding.setText(cells, row, Long.toUnsignedString(cells.word(row)));
    }
  }

  private static void spell(Cells cells, int row, long unscaled, int scale) {
    if (scale < 0) {
      Decoding.setText(cells, row, BigDecimal.valueOf(unscaled, scale).toPlainString());
    } else {
      Digits.spell(unscaled, scale, 0, cells, row);
    }
  }

  /** Writes the unscaled value of a wide decimal cell, or throws ArithmeticException. */
  static void store(Cells cells, int row, long to, int width, ByteOrder order) {
    String text = cells.string(row);
    if (Character.isLetter(text.charAt(text.length() - 1))) {
      throw new ArithmeticException(text);
    }
    BigDecimal value = new BigDecimal(text).setScale(cells.type().scale());
    if (value.precision() > cells.type().size()) {
      throw new ArithmeticException(text);
    }
    byte[] bytes = value.unscaledValue().toByteArray();
    for (int i = 0; i < width; i++) {
      byte next = i < bytes.length ? bytes[bytes.length - 1 - i] : (byte) (bytes[0] >> 7);
      Memory.putByte(to + (order.equals(ByteOrder.BIG_ENDIAN) ? width - 1 - i : i), next);
    }
  }
}
