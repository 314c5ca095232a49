package io.tabledelta.value;

import java.time.Year;
import java.util.List;

/**
 * Reads dates, timestamps and times as people write them: {@code 2024-01-31T09:00:00Z}, {@code
 * 31.01.2024}, {@code 1/31/2024 9:00 PM}, {@code 31 Jan 2024}. A year has four digits. Its fields
 * describe the spelling of the last value read.
 */
final class MomentParser {
  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");

  private static final int[] SHORTEST_MONTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  private static final int[] DAYS_SINCE_MARCH = {
    0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275
  };

  /** What {@link #setDate} counts for 1970-01-01. */
  private static final int DAYS_AT_EPOCH = 865_566;

  private final Cursor text;

  /** Whether day and month are two different numbers, ahead of the year. */
  boolean ordered;

  /** Whether the other order would give another date. */
  boolean ambiguous;

  /** Whether points separate its parts, which by custom puts the day first. */
  boolean dotted;

  boolean hasTime;

  private long seconds;
  private int nanos;

  MomentParser(Cursor text) {
    this.text = text;
  }

  boolean parseMoment(boolean dayFirst, Scalar into) {
    ordered = false;
    ambiguous = false;
    dotted = false;
    nanos = 0;
    if (!takePaddedDate(dayFirst) && !takeDate(dayFirst)) {
      return false;
    }
    hasTime = !text.atEnd();
    if (hasTime && !((text.take('T') || takeGap()) && (takePaddedClock() || takeClock()))) {
      return false;
    }
    boolean zoned = !text.atEnd();
    if (zoned && !takeOffset()) {
      return false;
    }
    into.setMoment(seconds, nanos, zoned);
    return text.atEnd();
  }

  boolean parseTime(Scalar into) {
    seconds = 0;
    nanos = 0;
    boolean parsed = takeClock() && text.atEnd();
    into.setTime(seconds, nanos);
    return parsed;
  }

  /** A shortcut for the usual date, of ten characters: 2024-01-31 or 31/01/2024. */
  private boolean takePaddedDate(boolean dayFirst) {
    if (text.left() < 10) {
      return false;
    }
    long head = text.word(0);
    long tail = text.word(2);
    boolean yearFirst = Cursor.isDigit((byte) tail);
    int separator = (byte) (yearFirst ? head >>> 32 : tail);
    if (separator < '-'
        || separator > '/'
        || (byte) (head >>> (yearFirst ? 56 : 40)) != separator) {
      return false;
    }
    // The eight digits, with those of the year first.
    long pairs =
        Cursor.pairs(
            yearFirst
                ? (head & 0xFFFF_FFFFL) | (head >>> 8 & 0xFFFFL << 32) | (tail & 0xFFFFL << 48)
                : tail >>> 32 | (head & 0xFFFF) << 32 | (head << 24 & 0xFFFFL << 48));
    int year = pair(pairs, 0) * 100 + pair(pairs, 1);
    boolean valid =
        pairs >= 0
            && (yearFirst
                ? setDate(year, pair(pairs, 2), pair(pairs, 3))
                : setYearLast(pair(pairs, 2), pair(pairs, 3), year, separator, dayFirst));
    text.position += valid ? 10 : 0;
    return valid;
  }

  private static int pair(long pairs, int position) {
    return (int) (pairs >>> (16 * position)) & 0xFF;
  }

  /** A shortcut for the usual end of a timestamp: 09:30:00. */
  private boolean takePaddedClock() {
    long word = text.left() == 8 ? text.word(0) : 0;
    if ((byte) (word >>> 16) != ':' || (byte) (word >>> 40) != ':') {
      return false;
    }
    long pairs =
        Cursor.pairs(
            (word & 0xFFFF_0000_0000_FFFFL) | (word >>> 8 & 0xFFFF_0000L) | word << 48 >>> 16);
    boolean valid = pairs >= 0 && addClock(pair(pairs, 0), pair(pairs, 1), pair(pairs, 3));
    text.position += valid ? 8 : 0;
    return valid;
  }

  private boolean takeDate(boolean dayFirst) {
    int leading = text.countDigits(0);
    if (leading == 0) {
      int month = takeMonthName();
      int day = month > 0 && takeGap() ? text.takeNumber(1, 2) : -1;
      return day > 0 && takeGap() && setDate(text.takeNumber(4, 4), month, day);
    }
    int first = text.takeNumber(1, 4);
    int separator = text.peek();
    if (leading == 3 || !isDateSeparator(separator)) {
      return false;
    }
    text.position++;
    boolean named = !Cursor.isDigit(text.peek());
    int second = named ? takeMonthName() : text.takeNumber(1, 2);
    if ((separator == ' ' && !named) || !text.take(separator)) {
      return false;
    }
    if (leading == 4) {
      return setDate(first, second, text.takeNumber(1, 2));
    }
    int year = text.takeNumber(4, 4);
    return named
        ? setDate(year, second, first)
        : setYearLast(first, second, year, separator, dayFirst);
  }

  private boolean setYearLast(int first, int second, int year, int separator, boolean dayFirst) {
    if (!(dayFirst ? setDate(year, second, first) : setDate(year, first, second))) {
      return false;
    }
    ordered = first != second;
    ambiguous = ordered & Math.max(first, second) <= 12;
    dotted = separator == '.';
    return true;
  }

  private static boolean isDateSeparator(int character) {
    return character == '-' || character == '/' || character == '.' || character == ' ';
  }

  private int takeMonthName() {
    for (int month = 0; month < MONTHS.size() && text.peek() >= 'A'; month++) {
      String name = MONTHS.get(month);
      if ((text.peek() | 0x20) == name.charAt(0)
          && (text.takeWord(name) || text.takeWord(name.substring(0, 3)))) {
        return month + 1;
      }
    }
    return -1;
  }

  private boolean takeGap() {
    text.take(',');
    return text.take(' ');
  }

  /** Has no branch on the month or the year, which no processor could predict. */
  private boolean setDate(int year, int month, int day) {
    if (year < 0 || month < 1 || month > 12 || day < 1) {
      return false;
    }
    if (day > SHORTEST_MONTHS[month] && !(month == 2 && day == 29 && Year.isLeap(year))) {
      return false;
    }
    // Years that start in March end with their leap day. Four hundred more keep them above zero.
    int years = year + 400 + ((month - 3) >> 31);
    int centuries = years / 100;
    int days =
        years * 365 + (years >> 2) - centuries + (centuries >> 2) + DAYS_SINCE_MARCH[month] + day;
    seconds = (days - DAYS_AT_EPOCH) * Scalar.SECONDS_PER_DAY;
    return true;
  }

  private boolean takeClock() {
    int hour = text.takeNumber(1, 2);
    int minute = text.take(':') ? text.takeNumber(2, 2) : -1;
    boolean hasSeconds = text.take(':');
    int second = hasSeconds ? text.takeNumber(2, 2) : 0;
    if (hasSeconds && (text.take('.') || text.take(','))) {
      int digits = text.countDigits(0);
      if (digits < 1 || digits > 9) {
        return false;
      }
      nanos = (int) (text.takeNumber(1, 9) * Scalar.powerOfTen(9 - digits));
    }
    long afterClock = text.position;
    boolean afternoon = !text.atEnd() && takeHalfOfDay("pm", afterClock);
    if (afternoon || (!text.atEnd() && takeHalfOfDay("am", afterClock))) {
      hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
    }
    return addClock(hour, minute, second);
  }

  private boolean addClock(int hour, int minute, int second) {
    boolean valid = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
    seconds += valid ? hour * 3600L + minute * 60L + second : 0;
    return valid;
  }

  private boolean takeHalfOfDay(String word, long start) {
    text.skipSpace();
    boolean found = text.takeWord(word);
    text.position = found ? text.position : start;
    return found;
  }

  private boolean takeOffset() {
    text.take(' ');
    if (text.takeRest("z") || text.takeRest("utc") || text.takeRest("gmt")) {
      return true;
    }
    int sign = text.take('+') ? 1 : text.take('-') ? -1 : 0;
    int hours = text.takeNumber(2, 2);
    int minutes = text.take(':') || !text.atEnd() ? text.takeNumber(2, 2) : 0;
    seconds -= sign * (hours * 3600L + minutes * 60L);
    return sign != 0 && hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60;
  }
}
