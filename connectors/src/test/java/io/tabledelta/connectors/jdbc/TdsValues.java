package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.tabledelta.value.Scalar;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Supplier;

/** SQL Server's types and values as the TDS protocol lays them out. */
final class TdsValues {
  /** SQL_Latin1_General_CP1_CI_AS. */
  static final int[] COLLATION = {0x09, 0x04, 0xD0, 0x00, 0x34};

  private static final int UNBOUNDED = 0xFFFF;
  private static final LocalDate FIRST_DAY = LocalDate.of(1, 1, 1);

  private final String name;
  private final int size;
  private final int scale;

  /** A type as T-SQL spells it. */
  TdsValues(String type) {
    String[] parts =
        (type.replaceAll(" collate .*", "").replace("(max", "(" + UNBOUNDED) + "(0,0")
            .split("[(),]+", -1);
    this.name = parts[0];
    this.size = Integer.parseInt(parts[1]);
    this.scale = Integer.parseInt(parts[2]);
  }

  private int width() {
    return switch (name) {
      case "bit", "tinyint" -> 1;
      case "int", "real", "smalldatetime" -> 4;
      case "uniqueidentifier" -> 16;
      default -> 8;
    };
  }

  void describe(TdsBuffer out) {
    switch (name) {
      case "bit" -> out.bytes(0x68, width());
      case "tinyint", "int", "bigint" -> out.bytes(0x26, width());
      case "real", "float" -> out.bytes(0x6D, width());
      case "money" -> out.bytes(0x6E, width());
      case "datetime", "smalldatetime" -> out.bytes(0x6F, width());
      case "uniqueidentifier" -> out.bytes(0x24, width());
      case "decimal" -> out.bytes(0x6A, 17, size, scale);
      case "date" -> out.bytes(0x28);
      case "time" -> out.bytes(0x29, size);
      case "datetime2" -> out.bytes(0x2A, size);
      case "datetimeoffset" -> out.bytes(0x2B, size);
      case "varbinary" -> out.bytes(0xA5).number(size, 2);
      case "char" -> out.bytes(0xAF).number(size, 2).bytes(COLLATION);
      case "varchar" -> out.bytes(0xA7).number(size, 2).bytes(COLLATION);
      case "nvarchar" -> out.bytes(0xE7).number(Math.min(2 * size, UNBOUNDED), 2).bytes(COLLATION);
      default -> throw new IllegalArgumentException(name);
    }
  }

  /** Writes a value that is given as text, or null. */
  void write(String value, TdsBuffer out) {
    boolean isLong = name.matches(".*char|varbinary");
    if (value == null) {
      out.number(isLong ? -1 : 0, !isLong ? 1 : size == UNBOUNDED ? 8 : 2);
    } else if (size == UNBOUNDED) {
      byte[] bytes = encode(value);
      out.number(bytes.length, 8).counted(bytes, 4).number(0, bytes.length == 0 ? 0 : 4);
    } else {
      out.counted(encode(value), isLong ? 2 : 1);
    }
  }

  private byte[] encode(String value) {
    TdsBuffer out = new TdsBuffer();
    switch (name) {
      case "bit", "tinyint", "int", "bigint" -> out.number(Long.parseLong(value), width());
      case "real" -> out.number(Float.floatToIntBits(Float.parseFloat(value)), 4);
      case "float" -> out.number(Double.doubleToLongBits(Double.parseDouble(value)), 8);
      case "money" -> {
        long units = new BigDecimal(value).movePointRight(4).longValueExact();
        out.number(units >> 32, 4).number(units, 4);
      }
      case "decimal" -> {
        BigInteger units = new BigDecimal(value).setScale(scale).unscaledValue();
        out.bytes(units.signum() < 0 ? 0 : 1)
            .number(units.abs().longValue(), 8)
            .number(units.abs().shiftRight(64).longValue(), 8);
      }
      case "date" -> day(LocalDate.parse(value), out);
      case "time" -> time(LocalTime.parse(value), out);
      case "datetime2" -> moment(LocalDateTime.parse(value), out);
      case "datetimeoffset" -> {
        OffsetDateTime time = OffsetDateTime.parse(value);
        moment(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime(), out);
        out.number(time.getOffset().getTotalSeconds() / 60, 2);
      }
      case "datetime", "smalldatetime" -> {
        LocalDateTime time = LocalDateTime.parse(value);
        double seconds = time.toLocalTime().toNanoOfDay() / 1e9;
        out.number(ChronoUnit.DAYS.between(LocalDate.of(1900, 1, 1), time), width() / 2);
        out.number(Math.round(width() == 8 ? seconds * 300 : seconds / 60), width() / 2);
      }
      case "uniqueidentifier" -> {
        long high = UUID.fromString(value).getMostSignificantBits();
        out.number(high >> 32, 4).number(high >> 16, 2).number(high, 2);
        out.number(Long.reverseBytes(UUID.fromString(value).getLeastSignificantBits()), 8);
      }
      case "varbinary" -> out.writeBytes(HexFormat.of().parseHex(value));
      case "nvarchar" -> out.writeBytes(value.getBytes(UTF_16LE));
      default -> out.writeBytes(value.getBytes(Charset.forName("windows-1252")));
    }
    return out.toByteArray();
  }

  private void moment(LocalDateTime time, TdsBuffer out) {
    time(time.toLocalTime(), out);
    day(time.toLocalDate(), out);
  }

  private void time(LocalTime time, TdsBuffer out) {
    out.number(time.toNanoOfDay() / Scalar.powerOfTen(9 - size), size <= 2 ? 3 : size <= 4 ? 4 : 5);
  }

  private static void day(LocalDate day, TdsBuffer out) {
    out.number(ChronoUnit.DAYS.between(FIRST_DAY, day), 3);
  }

  /** Reads a type that the driver sent, and returns what reads each of its values as text. */
  static Supplier<String> reader(ByteBuffer in) {
    int type = in.get() & 0xFF;
    if (type == 0xE7 || type == 0xA5) {
      boolean isUnbounded = in.getShort() == -1;
      take(in, type == 0xE7 ? COLLATION.length : 0);
      return () -> {
        byte[] bytes = isUnbounded ? chunks(in) : take(in, in.getShort());
        return bytes == null
            ? null
            : type == 0xE7 ? new String(bytes, UTF_16LE) : HexFormat.of().formatHex(bytes);
      };
    }
    boolean isDecimal = type == 0x6A || type == 0x6C;
    int scale = take(in, isDecimal ? 3 : 1)[isDecimal ? 2 : 0];
    return () -> {
      byte[] bytes = take(in, in.get());
      ByteBuffer value = ByteBuffer.wrap(Arrays.copyOf(bytes, 17)).order(ByteOrder.LITTLE_ENDIAN);
      if (bytes.length == 0) {
        return null;
      }
      return switch (type) {
        case 0x26, 0x68 -> Long.toString(value.getLong());
        case 0x6D ->
            bytes.length == 4
                ? Float.toString(value.getFloat())
                : Double.toString(value.getDouble());
        case 0x6A, 0x6C -> {
          BigInteger units =
              new BigInteger(
                  bytes[0] == 0 ? -1 : 1,
                  ByteBuffer.allocate(16)
                      .putLong(value.getLong(9))
                      .putLong(value.getLong(1))
                      .array());
          yield new BigDecimal(units, scale).toPlainString();
        }
        default -> throw new IllegalArgumentException("The driver sent the type " + type);
      };
    };
  }

  private static byte[] chunks(ByteBuffer in) {
    if (in.getLong() == -1) {
      return null;
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int length; (length = in.getInt()) > 0; ) {
      all.writeBytes(take(in, length));
    }
    return all.toByteArray();
  }

  /** The next bytes, or null for a length of -1. */
  static byte[] take(ByteBuffer in, int length) {
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
