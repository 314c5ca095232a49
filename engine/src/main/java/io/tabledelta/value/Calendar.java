package io.tabledelta.value;

import io.tabledelta.memory.Memory;
import java.time.Year;

/**
 * Counts days and seconds, and cuts their usual spellings. It has no branch on a month or a year,
 * which no processor could predict.
 */
final class Calendar {
  /** What a date or a time that does not exist counts as. */
  static final int NONE = Integer.MIN_VALUE;

  static final int DATE_LENGTH = 10;
  static final int CLOCK_LENGTH = 8;

  private static final int[] SHORTEST_MONTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  private static final int[] DAYS_SINCE_MARCH = {
    0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275
  };

  /** What {@link #day} would count for 1970-01-01. */
  private static final int EPOCH = 865_566;

  private Calendar() {}

  /** The days since 1970, of a year from 0 to 9999. */
  static int day(int year, int month, int day) {
    if (year < 0 || month < 1 || month > 12 || day < 1) {
      return NONE;
    }
    if (day > SHORTEST_MONTHS[month] && !(month == 2 && day == 29 && Year.isLeap(year))) {
      return NONE;
    }
    // Years that start in March end with their leap day. Four hundred more keep them above zero.
    int years = year + 400 + ((month - 3) >> 31);
    int centuries = years / 100;
    int leapDays = (years >> 2) - centuries + (centuries >> 2);
    return years * 365 + leapDays + DAYS_SINCE_MARCH[month] + day - EPOCH;
  }

  /** The day of ten bytes such as 2024-01-31, with this separator. */
  static int yearFirst(long address, int separator) {
    long head = Memory.getLong(address);
    long day = Memory.getLong(address + 2) & 0xFFFFL << 48;
    long pairs = Digits.pairs((head & 0xFFFF_FFFFL) | (head >>> 8 & 0xFFFFL << 32) | day);
    return pairs >= 0 && (byte) (head >>> 32) == separator && (byte) (head >>> 56) == separator
        ? day(year(pairs), Digits.pair(pairs, 2), Digits.pair(pairs, 3))
        : NONE;
  }

  /** The {@link Digits#pairs} of ten bytes such as 31/01/2024: the year's two, then the others. */
  static long yearLast(long address, int separator) {
    long head = Memory.getLong(address);
    long year = Memory.getLong(address + 2) >>> 32;
    return (byte) (head >>> 16) == separator && (byte) (head >>> 40) == separator
        ? Digits.pairs(year | (head & 0xFFFF) << 32 | (head << 24 & 0xFFFFL << 48))
        : -1;
  }

  static int year(long pairs) {
    return Digits.pair(pairs, 0) * 100 + Digits.pair(pairs, 1);
  }

  /** The seconds since midnight. */
  static int second(int hour, int minute, int second) {
    return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60
        ? hour * 3600 + minute * 60 + second
        : NONE;
  }

  /** The second of eight bytes such as 09:30:00. */
  static int clock(long address) {
    long text = Memory.getLong(address);
    // The hour stands twice, to make eight digits.
    long pairs =
        Digits.pairs(
            (text & 0xFFFF_0000_0000_FFFFL) | (text >>> 8 & 0xFFFF_0000L) | text << 48 >>> 16);
    return pairs >= 0 && (byte) (text >>> 16) == ':' && (byte) (text >>> 40) == ':'
        ? second(Digits.pair(pairs, 0), Digits.pair(pairs, 1), Digits.pair(pairs, 3))
        : NONE;
  }
}
