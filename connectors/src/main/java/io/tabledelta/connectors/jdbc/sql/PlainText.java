package io.tabledelta.connectors.jdbc.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads values as databases print them: plain digits, and ISO dates and times. Unlike a text
 * file's, they have one spelling, and a value that would not be held exactly is refused.
 */
public final class PlainText {
  /** What a step returns for text that it cannot read. */
  private static final long BAD = Long.MIN_VALUE;

  private static final Pattern WIDE_DECIMAL =
      Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d{1,3})?");

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private byte[] text = {};
  private int position;
  private int end;

  /** Appends the value that {@code bytes[from..to)} spell, or returns false if there is none. */
  public boolean add(byte[] bytes, int from, int to, Cells into) {
    ColumnType type = into.type();
    if (type.kind() == Kind.UUID) {
      return addUuid(new String(bytes, from, to - from, ISO_8859_1), into);
    }
    if (!type.kind().isScalar() || (!type.isWord() && isPlainDecimal(bytes, from, to, type))) {
      into.addCopy(bytes, from, to - from);
      return true;
    }
    if (type.kind().isFloating() && from < to && bytes[to - 1] >= '0' && bytes[to - 1] <= '9') {
      return addFloating(new String(bytes, from, to - from, ISO_8859_1), into);
    }
    start(bytes, from, to);
    long word =
        switch (type.kind()) {
          case BOOLEAN, INTEGER -> number(0);
          case DECIMAL -> type.isWord() ? number(type.scale()) : BAD;
          case DATE -> date();
          case TIME -> time(type.scale());
          case TIMESTAMP, INSTANT -> moment(type);
          default -> BAD;
        };
    if (word == BAD || position != end) {
      return addUnusual(new String(bytes, from, to - from, UTF_8), into);
    }
    if (!fits(word, type)) {
      return false;
    }
    into.addWord(word);
    return true;
  }

  private static boolean addUuid(String text, Cells into) {
    boolean isUuid = UUID_TEXT.matcher(text).matches();
    if (isUuid) {
      into.addString(text.toLowerCase(Locale.ROOT));
    }
    return isUuid;
  }

  /** Whether a wide decimal is already spelled as its cell holds it. */
  private boolean isPlainDecimal(byte[] bytes, int from, int to, ColumnType type) {
    start(bytes, from, to);
    skip('-');
    int whole = skip('0') ? 1 : countDigits();
    boolean hasPoint = skip('.');
    int decimals = hasPoint ? countDigits() : 0;
    return position == end
        && whole > 0
        && hasPoint == (decimals > 0)
        && (type.size() == 0 || (decimals == type.scale() && whole + decimals <= type.size()));
  }

  private int countDigits() {
    int first = position;
    while (position < end && text[position] >= '0' && text[position] <= '9') {
      position++;
    }
    return position - first;
  }

  private void start(byte[] bytes, int from, int to) {
    text = bytes;
    position = from;
    end = to;
  }

  /** A float is spelled as the double that it widens to. */
  private static boolean addFloating(String text, Cells into) {
    try {
      double value = Double.parseDouble(text);
      boolean fits = into.type().kind() == Kind.DOUBLE || (float) value == value;
      if (fits) {
        into.addDouble(value);
      }
      return fits;
    } catch (NumberFormatException _) {
      return false;
    }
  }

  private static boolean fits(long word, ColumnType type) {
    return switch (type.kind()) {
      case BOOLEAN -> word >>> 1 == 0;
      case DECIMAL -> Math.abs(word) < Scalar.powerOfTen(type.size());
      default -> true;
    };
  }

  /** Takes what the quick steps leave: exponents, extremes and wide decimals. */
  private static boolean addUnusual(String text, Cells into) {
    ColumnType type = into.type();
    Kind kind = type.kind();
    if (text.matches("-?Inf(inity)?|NaN")) {
      boolean isHeld =
          kind.isFloating() || !type.isWord() || (kind.isMoment() && !text.equals("NaN"));
      if (isHeld) {
        Values.add(into, Double.valueOf(text.replaceFirst("Inf$", "Infinity")));
      }
      return isHeld;
    }
    if (!kind.isNumber() || kind.isFloating() || !WIDE_DECIMAL.matcher(text).matches()) {
      return false;
    }
    try {
      BigDecimal number = new BigDecimal(text);
      if (type.size() > 0) {
        number = number.setScale(type.scale(), RoundingMode.UNNECESSARY);
      }
      if (kind == Kind.DECIMAL && type.size() > 0 && number.precision() > type.size()) {
        return false;
      }
      Values.add(into, number);
      return true;
    } catch (ArithmeticException _) {
      return false;
    }
  }

  private long number(int scale) {
    boolean negative = skip('-');
    int first = position;
    long whole = digits(1, ColumnType.WORD_DIGITS - scale);
    long fraction = position > first ? fraction(scale) : BAD;
    if (whole == BAD || fraction == BAD) {
      return BAD;
    }
    long unscaled = whole * Scalar.powerOfTen(scale) + fraction;
    return negative ? -unscaled : unscaled;
  }

  /** Reads a point and its digits, if any, as a count of 10<sup>-scale</sup>. */
  private long fraction(int scale) {
    if (!skip('.')) {
      return 0;
    }
    int first = position;
    long fraction = digits(0, scale);
    int missing = scale - (position - first);
    while (position < end && text[position] == '0') {
      position++;
    }
    return fraction * Scalar.powerOfTen(missing);
  }

  private long date() {
    boolean negative = skip('-');
    long year = digits(4, negative || skip('+') ? 9 : 4);
    long month = skip('-') ? digits(2, 2) : BAD;
    long day = skip('-') ? digits(2, 2) : BAD;
    if (year == BAD
        || month < 1
        || month > 12
        || day < 1
        || day > Month.of((int) month).length(Year.isLeap(year))) {
      return BAD;
    }
    return LocalDate.of((int) (negative ? -year : year), (int) month, (int) day).toEpochDay();
  }

  /** Reads a time of day or, as MariaDB's TIME may be, a length of time. */
  private long time(int scale) {
    boolean negative = skip('-');
    long hours = digits(2, 3);
    long minutes = skip(':') ? digits(2, 2) : BAD;
    long seconds = skip(':') ? digits(2, 2) : 0;
    if (hours == BAD || minutes < 0 || minutes > 59 || seconds < 0 || seconds > 59) {
      return BAD;
    }
    long ticks =
        (hours * 3600 + minutes * 60 + seconds) * Scalar.powerOfTen(scale) + fraction(scale);
    return negative ? -ticks : ticks;
  }

  private long moment(ColumnType type) {
    long day = date();
    long ticks = skip(' ') || skip('T') ? time(type.scale()) : 0;
    long offset = type.kind() == Kind.INSTANT ? offset() : 0;
    long perSecond = Scalar.powerOfTen(type.scale());
    if (day == BAD || ticks < 0 || ticks > Scalar.SECONDS_PER_DAY * perSecond || offset == BAD) {
      return BAD;
    }
    long seconds = day * Scalar.SECONDS_PER_DAY - offset + ticks / perSecond;
    try {
      return Values.ticks(
          seconds, (int) (ticks % perSecond * Scalar.powerOfTen(9 - type.scale())), type);
    } catch (ArithmeticException _) {
      return BAD;
    }
  }

  /** Reads a zone, if any, as seconds east of Greenwich. */
  private long offset() {
    skip(' ');
    boolean negative = skip('-');
    if (!negative && !skip('+')) {
      skip('Z');
      return 0;
    }
    long hours = digits(2, 2);
    long minutes = skip(':') ? digits(2, 2) : 0;
    return hours == BAD || minutes == BAD ? BAD : (hours * 60 + minutes) * (negative ? -60 : 60);
  }

  private long digits(int least, int most) {
    int first = position;
    int last = Math.min(end, first + most);
    long value = 0;
    while (position < last && text[position] >= '0' && text[position] <= '9') {
      value = value * 10 + (text[position++] - '0');
    }
    return position - first < least ? BAD : value;
  }

  private boolean skip(char expected) {
    boolean found = position < end && text[position] == expected;
    position += found ? 1 : 0;
    return found;
  }
}
