package io.tabledelta.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Domain;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Digits;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.Scalar.Family;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Stores numbers, dates and times as a column of a scalar type holds them. For one thread. */
public final class ScalarWriter {
  private static final String OVERFLOW = "is out of range";
  private static final String NO_NUMBER = "is not a number";

  private final ColumnType type;
  private final Domain domain;
  private final ZoneId zone;
  private final Scalar stored = new Scalar();
  private boolean rounded;

  public ScalarWriter(Field field, ZoneId zone) {
    this.type = field.type();
    this.domain = field.domain();
    this.zone = zone;
  }

  /** Turns an instant into the time that clocks in {@code zone} showed at it. */
  public static void toClockTime(Scalar moment, ZoneId zone) {
    if (moment.isZoned()) {
      ZoneOffset offset =
          zone instanceof ZoneOffset fixed
              ? fixed
              : zone.getRules().getOffset(Instant.ofEpochSecond(moment.seconds()));
      moment.setMoment(moment.seconds() + offset.getTotalSeconds(), moment.nanos(), false);
    }
  }

  /** Appends the value, which may be altered. Or appends NULL, and returns why it does not fit. */
  public @Nullable String add(Scalar value, Cells into) {
    int row = into.size();
    into.addNull();
    rounded = false;
    String fault =
        switch (type.kind()) {
          case BOOLEAN, INTEGER -> setWhole(value, into, row);
          case DECIMAL -> setDecimal(value, into, row);
          case FLOAT, DOUBLE -> setFloating(value, into, row);
          default -> setTime(value, into, row);
        };
    fault = fault != null ? fault : refusal(domain, into, row);
    if (fault != null) {
      into.set(row, 0, Cells.NULL);
    }
    return fault;
  }

  static @Nullable String refusal(Domain domain, Cells cells, int row) {
    String reason = domain.refusal(cells, row);
    return reason == null ? null : "does not fit: " + reason;
  }

  /** Whether the last value was stored as a near one. */
  public boolean hasRounded() {
    return rounded;
  }

  /** What is wrong with a cell that holds no value of the column's kind. */
  String misfit() {
    return switch (type.kind()) {
      case BOOLEAN -> "is neither true nor false";
      case DATE, TIMESTAMP, INSTANT -> "is not a date";
      case TIME -> "is not a time of day";
      default -> NO_NUMBER;
    };
  }

  /** Only a column that states its limits may hold NaN as a decimal, or 25:00 as a time. */
  private boolean hasDomain() {
    return !domain.equals(Domain.ALL);
  }

  private @Nullable String setWord(long word, Cells into, int row) {
    into.set(row, domain.round(word), 0);
    rounded |= into.word(row) != word;
    return null;
  }

  private @Nullable String setWhole(Scalar value, Cells into, int row) {
    if (value.family() != Family.NUMBER) {
      return misfit();
    }
    value.normalize();
    long whole = value.unscaled();
    if (type.kind() == Kind.BOOLEAN) {
      boolean isBit = !value.isWide() && value.scale() == 0 && (whole & ~1L) == 0;
      return isBit ? setWord(whole, into, row) : misfit();
    }
    if (value.scale() > 0) {
      return "would lose its fraction";
    }
    int spareBits = Long.SIZE - type.size();
    boolean fits = !value.isWide() && whole << spareBits >> spareBits == whole;
    return fits ? setWord(whole, into, row) : OVERFLOW;
  }

  private @Nullable String setDecimal(Scalar value, Cells into, int row) {
    if (value.family() == Family.NOT_FINITE
        && (type.size() == 0 || (!type.isWord() && hasDomain()))) {
      return setText(Double.toString(value.toDouble()), into, row);
    }
    if (value.family() != Family.NUMBER) {
      return NO_NUMBER;
    }
    value.normalize();
    int scale = type.size() == 0 ? value.scale() : type.scale();
    if (value.isWide() || scale < 0) {
      return setWideDecimal(value.toBigDecimal(), into, row);
    }
    long digits = value.unscaled();
    int zeros = scale - value.scale();
    if (zeros < 0) {
      long unit = Scalar.powerOfTen(-zeros);
      digits = digits / unit + digits % unit * 2 / unit;
      rounded = true;
      zeros = 0;
    }
    int room = type.size() - zeros;
    if (type.size() > 0 && room <= ColumnType.WORD_DIGITS) {
      long limit = Scalar.powerOfTen(Math.max(room, 0));
      if (digits <= -limit || digits >= limit) {
        return OVERFLOW;
      }
    }
    if (type.isWord()) {
      return setWord(digits * Scalar.powerOfTen(zeros), into, row);
    }
    Digits.spell(digits, scale - zeros, zeros, into, row);
    return null;
  }

  private @Nullable String setWideDecimal(BigDecimal number, Cells into, int row) {
    if (type.size() == 0) {
      return setText(number.toPlainString(), into, row);
    }
    BigDecimal near = number.setScale(type.scale(), RoundingMode.HALF_UP);
    rounded = near.compareTo(number) != 0;
    if (near.precision() > type.size()) {
      return OVERFLOW;
    }
    return type.isWord()
        ? setWord(near.unscaledValue().longValueExact(), into, row)
        : setText(near.toPlainString(), into, row);
  }

  private static @Nullable String setText(String text, Cells into, int row) {
    byte[] bytes = text.getBytes(UTF_8);
    into.set(row, into.space(bytes.length), bytes.length);
    Memory.copy(bytes, 0, into.address(row), bytes.length);
    return null;
  }

  private @Nullable String setFloating(Scalar value, Cells into, int row) {
    if (value.family() != Family.NUMBER && value.family() != Family.NOT_FINITE) {
      return NO_NUMBER;
    }
    boolean isFloat = type.kind() == Kind.FLOAT;
    double near = isFloat ? value.toFloat() : value.toDouble();
    setWord(Double.doubleToLongBits(near), into, row);
    long surelyKept = Scalar.powerOfTen(isFloat ? 6 : 15);
    if (value.family() == Family.NOT_FINITE
        || (!value.isWide() && value.unscaled() > -surelyKept && value.unscaled() < surelyKept)) {
      return null;
    }
    BigDecimal given = value.toBigDecimal();
    if (Double.isInfinite(near) || (near == 0 && given.signum() != 0)) {
      return OVERFLOW;
    }
    stored.load(into, row);
    if (stored.sameValue(value) || isPrinted(given, near, isFloat)) {
      return null;
    }
    rounded = true;
    return value.scale() <= 0 ? "would lose digits" : null;
  }

  /** Whether a number is a float or a double as some program prints it. */
  private static boolean isPrinted(BigDecimal given, double near, boolean isFloat) {
    MathContext digits = new MathContext(given.stripTrailingZeros().precision());
    String shortest = isFloat ? Float.toString((float) near) : Double.toString(near);
    return (given.scale() > 0 && given.precision() <= (isFloat ? 9 : 17))
        || given.compareTo(new BigDecimal(shortest)) == 0
        || given.compareTo(new BigDecimal(near).round(digits)) == 0;
  }

  private @Nullable String setTime(Scalar value, Cells into, int row) {
    if (type.kind().isMoment()
        && value.family() == Family.NOT_FINITE
        && !Double.isNaN(value.toDouble())) {
      into.set(row, value.toDouble() > 0 ? Long.MAX_VALUE : Long.MIN_VALUE, 0);
      return null;
    }
    if (value.family() != (type.kind() == Kind.TIME ? Family.TIME : Family.MOMENT)) {
      return misfit();
    }
    if (type.kind() == Kind.TIME
        && !hasDomain()
        && Math.floorDiv(value.seconds(), Scalar.SECONDS_PER_DAY) != 0) {
      return misfit();
    }
    if (type.kind() == Kind.INSTANT) {
      if (value.isSkippedIn(zone)) {
        return "is a time that clocks in "
            + zone
            + " skipped (--zone names the zone of such times)";
      }
      value.placeIn(zone);
    } else {
      toClockTime(value, zone);
    }
    if (type.kind() == Kind.DATE) {
      return value.nanos() == 0 && value.seconds() % Scalar.SECONDS_PER_DAY == 0
          ? setWord(value.seconds() / Scalar.SECONDS_PER_DAY, into, row)
          : "would lose its time of day";
    }
    long tick = Scalar.powerOfTen(9 - type.scale());
    long rest = value.nanos() % tick;
    rounded = rest != 0;
    try {
      long ticks = Values.ticks(value.seconds(), value.nanos(), type);
      return setWord(Math.addExact(ticks, rest * 2 / tick), into, row);
    } catch (ArithmeticException _) {
      return OVERFLOW;
    }
  }
}
