package io.tabledelta.value;

import static io.tabledelta.value.Calendar.CLOCK_LENGTH;
import static io.tabledelta.value.Calendar.DATE_LENGTH;

import io.tabledelta.memory.Memory;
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

  private static final int SHORT_NAME = 3;

  /** The first letters of each name, as a word. */
  private static final long[] SHORT_MONTHS =
      MONTHS.stream()
          .mapToLong(name -> name.charAt(0) | name.charAt(1) << 8 | name.charAt(2) << 16)
          .toArray();

  private final Cursor text;

  /** Whether day and month are two different numbers, ahead of the year. */
  boolean ordered;

  /** Whether the other order would give another date. */
  boolean ambiguous;

  /** Whether points separate its parts, which by custom puts the day first. */
  boolean dotted;

  /** Whether it may as well be a version or a part number, as 2023.1.2 may. */
  boolean versionLike;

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
    versionLike = false;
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
    if (text.left() < DATE_LENGTH) {
      return false;
    }
    boolean yearFirst = Cursor.isDigit(Memory.getByte(text.position + 2));
    int separator = Memory.getByte(text.position + (yearFirst ? 4 : 2));
    boolean valid =
        separator != ' '
            && isDateSeparator(separator)
            && (yearFirst
                ? setDay(Calendar.yearFirst(text.position, separator))
                : setYearLast(Calendar.yearLast(text.position, separator), separator, dayFirst));
    versionLike = yearFirst && separator == '.';
    text.position += valid ? DATE_LENGTH : 0;
    return valid;
  }

  /** A shortcut for the usual end of a timestamp: 09:30:00. */
  private boolean takePaddedClock() {
    boolean valid = text.left() == CLOCK_LENGTH && addSeconds(Calendar.clock(text.position));
    text.position += valid ? CLOCK_LENGTH : 0;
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
    versionLike = !named && separator != '/';
    if (leading == 4) {
      return setDate(first, second, text.takeNumber(1, 2));
    }
    int year = text.takeNumber(4, 4);
    versionLike &= Math.max(first, second) <= 12 || year < 1900 || year > 2199;
    return named
        ? setDate(year, second, first)
        : setYearLast(first, second, year, separator, dayFirst);
  }

  private boolean setYearLast(long pairs, int separator, boolean dayFirst) {
    return pairs >= 0
        && setYearLast(
            Digits.pair(pairs, 2),
            Digits.pair(pairs, 3),
            Calendar.year(pairs),
            separator,
            dayFirst);
  }

  private boolean setYearLast(int first, int second, int year, int separator, boolean dayFirst) {
    if (!setDate(year, dayFirst ? second : first, dayFirst ? first : second)) {
      return false;
    }
    ordered = first != second;
    ambiguous = ordered && Math.max(first, second) <= 12;
    dotted = separator == '.';
    return true;
  }

  private static boolean isDateSeparator(int character) {
    return character == '-' || character == '/' || character == '.' || character == ' ';
  }

  private int takeMonthName() {
    if (text.left() < SHORT_NAME) {
      return -1;
    }
    long start = Memory.getPrefix(text.position, SHORT_NAME) | 0x20_2020;
    for (int month = 0; month < SHORT_MONTHS.length; month++) {
      if (start == SHORT_MONTHS[month]) {
        text.position +=
            text.peek(SHORT_NAME) >= 'A' && text.takeWord(MONTHS.get(month)) ? 0 : SHORT_NAME;
        return month + 1;
      }
    }
    return -1;
  }

  private boolean takeGap() {
    text.take(',');
    return text.take(' ');
  }

  private boolean setDate(int year, int month, int day) {
    return setDay(Calendar.day(year, month, day));
  }

  private boolean setDay(int day) {
    seconds = day * Scalar.SECONDS_PER_DAY;
    return day != Calendar.NONE;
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
    return addSeconds(Calendar.second(hour, minute, second));
  }

  private boolean addSeconds(int more) {
    seconds += Math.max(more, 0);
    return more != Calendar.NONE;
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
