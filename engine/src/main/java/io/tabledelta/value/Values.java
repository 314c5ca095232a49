package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Cells as Java objects and as text, for the places where an object for each cell is no cost. */
public final class Values {
  /** That of the decimals which {@code --create} makes, at the least. */
  private static final int ROOMY_SCALE = 18;

  private Values() {}

  /**
   * A cell as a Boolean, Long, BigDecimal, Float, Double, LocalDate, LocalTime, LocalDateTime,
   * Instant, String or byte array. A decimal or moment that is not finite is a Double.
   */
  public static @Nullable Object get(Cells cells, int row) {
    if (cells.isNull(row)) {
      return null;
    }
    return switch (cells.type().kind()) {
      case BOOLEAN -> cells.word(row) != 0;
      case INTEGER -> cells.word(row);
      case FLOAT -> (float) cells.doubleValue(row);
      case DOUBLE -> cells.doubleValue(row);
      case DECIMAL, DATE, TIME, TIMESTAMP, INSTANT -> scalar(cells, row);
      case BINARY -> cells.bytes(row);
      case TEXT, CHAR, UNTYPED, UUID, JSON, OTHER -> cells.string(row);
    };
  }

  private static Object scalar(Cells cells, int row) {
    Scalar value = new Scalar();
    value.load(cells, row);
    if (value.family() == Scalar.Family.NOT_FINITE) {
      return value.toDouble();
    }
    return switch (cells.type().kind()) {
      case DATE -> LocalDate.ofEpochDay(cells.word(row));
      case TIME -> LocalTime.MIDNIGHT.plusSeconds(value.seconds()).withNano(value.nanos());
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(value.seconds(), value.nanos(), ZoneOffset.UTC);
      case INSTANT -> Instant.ofEpochSecond(value.seconds(), value.nanos());
      default -> value.toBigDecimal();
    };
  }

  /** Adds an object of the class that {@link #get} gives for the type. It must fit exactly. */
  public static void add(Cells cells, @Nullable Object value) {
    ColumnType type = cells.type();
    switch (value) {
      case null -> cells.addNull();
      case Boolean flag -> cells.addWord(flag ? 1 : 0);
      case Number number -> addNumber(cells, number);
      case LocalDate date -> cells.addWord(date.toEpochDay());
      case LocalTime time ->
          cells.addWord(time.toNanoOfDay() / Scalar.powerOfTen(9 - type.scale()));
      case LocalDateTime time -> add(cells, time.toInstant(ZoneOffset.UTC));
      case Instant time -> cells.addWord(ticks(time.getEpochSecond(), time.getNano(), type));
      case byte[] bytes -> cells.addCopy(bytes, 0, bytes.length);
      default -> cells.addString(value.toString());
    }
  }

  private static void addNumber(Cells cells, Number number) {
    ColumnType type = cells.type();
    if (type.kind().isFloating()) {
      cells.addDouble(number.doubleValue());
    } else if (type.kind().isMoment()) {
      cells.addWord(number.doubleValue() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
    } else if (type.isWord()) {
      BigDecimal exact = number instanceof BigDecimal d ? d : new BigDecimal(number.toString());
      cells.addWord(exact.movePointRight(type.scale()).longValueExact());
    } else {
      cells.addString(number instanceof BigDecimal d ? d.toPlainString() : number.toString());
    }
  }

  /** A time as a word of the type. Finer digits are dropped; an overflow throws. */
  public static long ticks(long seconds, int nanos, ColumnType type) {
    long perSecond = Scalar.powerOfTen(type.scale());
    long fraction = nanos / Scalar.powerOfTen(9 - type.scale());
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, perSecond), fraction - perSecond)
        : Math.addExact(Math.multiplyExact(seconds, perSecond), fraction);
  }

  /** A cell in full precision, spelled so that it reads back as the same value; null for NULL. */
  public static @Nullable String text(Cells cells, int row) {
    if (cells.isNull(row)) {
      return null;
    }
    if (cells.type().isWord()) {
      WordSpeller speller = new WordSpeller();
      speller.add(cells, row);
      return speller.take();
    }
    return cells.type().kind() == Kind.BINARY
        ? "0x" + HexFormat.of().formatHex(cells.bytes(row))
        : cells.string(row);
  }

  /** A time of day as 09:30:00.250. */
  public static String clock(long seconds, int nanos) {
    WordSpeller speller = new WordSpeller();
    speller.addClock(seconds, nanos);
    return speller.take();
  }

  /** Whether a type is a decimal that was made for any number. */
  static boolean isPadded(ColumnType type) {
    return type.kind() == Kind.DECIMAL && type.scale() >= ROOMY_SCALE;
  }

  /** A cell's {@link #text}, less the zeros that pad a decimal which was made for any number. */
  public static @Nullable String brief(Cells cells, int row) {
    String text = text(cells, row);
    if (text == null || !isPadded(cells.type()) || !text.contains(".")) {
      return text;
    }
    int end = text.length();
    while (text.charAt(end - 1) == '0') {
      end--;
    }
    return text.substring(0, text.charAt(end - 1) == '.' ? end - 1 : end);
  }

  /** A cell as a message shows it. */
  public static String show(Cells cells, int row) {
    String text = brief(cells, row);
    return text == null ? "NULL" : Texts.quote(text);
  }
}
