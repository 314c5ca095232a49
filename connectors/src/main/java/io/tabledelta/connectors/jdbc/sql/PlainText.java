package io.tabledelta.connectors.jdbc.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.PlainValues;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column's values as databases print them: plain digits, and ISO dates and times. Unlike a
 * text file's, they have one meaning, and a value that would not be held exactly is refused.
 */
public final class PlainText {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern NOT_FINITE = Pattern.compile("-?Inf(inity)?|NaN");

  /** A time of day or, as MariaDB's TIME may be, a length of time. */
  private static final Pattern CLOCK =
      Pattern.compile("(-?)(\\d{2,3}):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d+)?))?");

  private static final Pattern MOMENT =
      Pattern.compile(
          "([-+]\\d{4,9}|\\d{4})(-\\d\\d-\\d\\d)(?:[ T]([\\d:.]+))? ?(Z|[-+]\\d\\d(?::\\d\\d)?)?");

  private final ColumnType type;
  private final Kind kind;
  private final @Nullable PlainValues usual;

  public PlainText(ColumnType type) {
    this.type = type;
    this.kind = type.kind();
    this.usual = type.isWord() ? new PlainValues(type) : null;
  }

  /** Appends the value that some bytes spell, or returns false if there is none. */
  public boolean add(byte[] bytes, Cells into) {
    long copy = into.space(bytes.length);
    Memory.copy(bytes, 0, copy, bytes.length);
    return add(copy, bytes.length, into);
  }

  /** The same for bytes that outlive this use of the cells. */
  public boolean add(long at, int length, Cells into) {
    if (usual != null) {
      // A database's boolean is a digit.
      long word = kind == Kind.BOOLEAN && length > 1 ? PlainValues.OTHER : usual.read(at, length);
      if (word != PlainValues.OTHER) {
        into.addWord(word);
        return true;
      }
    } else if (kind == Kind.DECIMAL ? isPlainDecimal(at, at + length) : kind != Kind.UUID) {
      into.addView(at, length);
      return true;
    }
    try {
      return addOther(new String(Memory.bytes(at, length), ISO_8859_1), into);
    } catch (ArithmeticException | DateTimeException | NumberFormatException _) {
      return false;
    }
  }

  /** Whether a wide decimal is already spelled as its cell holds it. */
  private boolean isPlainDecimal(long start, long end) {
    long first = start < end && Memory.getByte(start) == '-' ? start + 1 : start;
    long point = first < end && Memory.getByte(first) == '0' ? first + 1 : afterDigits(first, end);
    long decimals = Math.max(end - point - 1, 0);
    boolean endsWell =
        point == end
            || (Memory.getByte(point) == '.' && decimals > 0 && afterDigits(point + 1, end) == end);
    return endsWell
        && point > first
        && (type.size() == 0
            || (decimals == type.scale() && point - first + decimals <= type.size()));
  }

  private static long afterDigits(long start, long end) {
    long at = start;
    while (at < end && Memory.getByte(at) >= '0' && Memory.getByte(at) <= '9') {
      at++;
    }
    return at;
  }

  /** Takes what the quick steps leave: floating numbers, exponents, extremes and rare spellings. */
  private boolean addOther(String text, Cells into) {
    if (kind == Kind.UUID) {
      return UUID_TEXT.matcher(text).matches() && addValue(text.toLowerCase(Locale.ROOT), into);
    }
    if (kind.isFloating() && !text.isEmpty() && Character.isDigit(text.charAt(text.length() - 1))) {
      // A float is spelled as the double that it widens to.
      double value = Double.parseDouble(text);
      return (kind == Kind.DOUBLE || (float) value == value)
          && addWord(Double.doubleToLongBits(value), into);
    }
    if (NOT_FINITE.matcher(text).matches()) {
      return (kind.isFloating() || !type.isWord() || (kind.isMoment() && !text.equals("NaN")))
          && addValue(Double.valueOf(text.replaceFirst("Inf$", "Infinity")), into);
    }
    if (kind == Kind.TIME) {
      return addWord(ticks(seconds(text)), into);
    }
    return kind.isMoment() ? addMoment(text, into) : addNumber(text, into);
  }

  private boolean addNumber(String text, Cells into) {
    if (kind.isFloating() || !NUMBER.matcher(text).matches()) {
      return false;
    }
    BigDecimal number = new BigDecimal(text);
    if (kind == Kind.BOOLEAN) {
      return number.longValueExact() >>> 1 == 0 && addWord(number.longValueExact(), into);
    }
    if (type.size() > 0) {
      number = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }
    return (kind != Kind.DECIMAL || type.size() == 0 || number.precision() <= type.size())
        && addValue(number, into);
  }

  private boolean addMoment(String text, Cells into) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()
        || (parts.group(3) != null && kind == Kind.DATE)
        || (parts.group(4) != null && kind != Kind.INSTANT)) {
      return false;
    }
    long day =
        LocalDate.of(
                Integer.parseInt(parts.group(1)),
                Integer.parseInt(parts.group(2).substring(1, 3)),
                Integer.parseInt(parts.group(2).substring(4)))
            .toEpochDay();
    if (kind == Kind.DATE) {
      return addWord(day, into);
    }
    BigDecimal clock = parts.group(3) == null ? BigDecimal.ZERO : seconds(parts.group(3));
    int offset = parts.group(4) == null ? 0 : ZoneOffset.of(parts.group(4)).getTotalSeconds();
    return clock.compareTo(BigDecimal.valueOf(Scalar.SECONDS_PER_DAY)) <= 0
        && addWord(
            ticks(clock.add(BigDecimal.valueOf(day * Scalar.SECONDS_PER_DAY - offset))), into);
  }

  private static BigDecimal seconds(String clock) {
    Matcher parts = CLOCK.matcher(clock);
    if (!parts.matches()) {
      throw new DateTimeException(clock);
    }
    long minutes = Long.parseLong(parts.group(2)) * 60 + Long.parseLong(parts.group(3));
    BigDecimal seconds =
        new BigDecimal(parts.group(4) == null ? "0" : parts.group(4))
            .add(BigDecimal.valueOf(minutes * 60));
    return parts.group(1).isEmpty() ? seconds : seconds.negate();
  }

  private long ticks(BigDecimal seconds) {
    return seconds.movePointRight(type.scale()).longValueExact();
  }

  private static boolean addWord(long word, Cells into) {
    into.addWord(word);
    return true;
  }

  private static boolean addValue(Object value, Cells into) {
    Values.add(into, value);
    return true;
  }
}
