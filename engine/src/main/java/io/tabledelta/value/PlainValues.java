package io.tabledelta.value;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import java.time.Month;
import java.time.Year;

/**
 * Reads the one spelling in which machines print values, straight into the words of a type: {@code
 * -12.50}, {@code true}, {@code 2024-01-31 09:30:00.25}. It takes only what the type holds exactly,
 * eight bytes a step, and leaves all else to its caller. Any thread may use it.
 */
public final class PlainValues {
  /** What any other text reads as. */
  public static final long OTHER = Long.MIN_VALUE;

  private static final long ZEROS = 0x3030_3030_3030_3030L;
  private static final long DASHED = 0x3030_2D30_302D_3030L;
  private static final long WITH_COLONS = 0x3030_3A30_303A_3030L;
  private static final long TRUE = 0x65_7572_74L;
  private static final long FALSE = 0x65_736C_6166L;
  private static final int DATE_LENGTH = 10;
  private static final int CLOCK_LENGTH = 8;
  private static final int OFFSET_LENGTH = 6;

  /** From March of the year 0 to 1970. */
  private static final int EPOCH_DAY = 719_468;

  private final Kind kind;
  private final int scale;
  private final long unit;

  /** The most that a number's word, or a moment's seconds, may be from zero. */
  private final long limit;

  /** A reader for a type whose values are words. An instant that shows no offset is in UTC. */
  public PlainValues(ColumnType type) {
    this.kind = type.scale() < 0 ? Kind.OTHER : type.kind();
    this.scale = Math.clamp(type.scale(), 0, ColumnType.WORD_DIGITS);
    this.unit = Scalar.powerOfTen(scale);
    this.limit =
        switch (kind) {
          case INTEGER -> Long.MAX_VALUE >> (Long.SIZE - type.size());
          case DECIMAL -> Scalar.powerOfTen(type.size()) - 1;
          default -> Long.MAX_VALUE / unit - 1;
        };
  }

  /** The word that some bytes spell, or {@link #OTHER}. */
  public long read(long at, int length) {
    if (length <= 0) {
      return OTHER;
    }
    if (kind == Kind.INTEGER || kind == Kind.DECIMAL) {
      return number(at, length);
    }
    if (kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
      return moment(at, length);
    }
    if (kind == Kind.DATE) {
      return length == DATE_LENGTH ? day(at) : OTHER;
    }
    return kind == Kind.BOOLEAN ? flag(at, length) : kind == Kind.TIME ? time(at, length) : OTHER;
  }

  private static long flag(long at, int length) {
    long text = Memory.getPrefix(at, Math.min(length, Long.BYTES));
    if (length == 1) {
      return (text | 1) == '1' ? text & 1 : OTHER;
    }
    return text == (length == 4 ? TRUE : FALSE) && length <= 5 ? 5 - length : OTHER;
  }

  private long number(long at, int length) {
    int sign = Memory.getByte(at) == '-' ? 1 : 0;
    int point = length;
    for (int i = Math.max(length - 1 - scale, 0); i < length - 1; i++) {
      if (Memory.getByte(at + i) == '.') {
        point = i;
        break;
      }
    }
    int count = point - sign;
    if (count < 1
        || count + scale > ColumnType.WORD_DIGITS
        || (Memory.getByte(at + sign) == '0' && count > 1)) {
      return OTHER;
    }
    long whole = digits(at + sign, count);
    long fraction = fraction(at + point, length - point);
    long word = whole * unit + fraction;
    return (whole | fraction) < 0 || word > limit ? OTHER : sign == 0 ? word : -word;
  }

  /** Nothing, or a point and its digits, in the type's smallest steps. Else below zero. */
  private long fraction(long at, int length) {
    if (length == 0) {
      return 0;
    }
    int count = length - 1;
    long digits =
        count > 0 && count <= scale && Memory.getByte(at) == '.' ? digits(at + 1, count) : -1;
    return digits < 0 ? -1 : digits * Scalar.powerOfTen(scale - count);
  }

  /** The number that 1 to 18 digits spell. Else below zero. */
  private static long digits(long at, int count) {
    if (count <= Long.BYTES) {
      return fewDigits(at, count);
    }
    long high = digits(at, count - Long.BYTES);
    long low = fewDigits(at + count - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  private static long fewDigits(long at, int count) {
    long digits = (Memory.getPrefix(at, count) ^ ZEROS) << (Long.SIZE - Byte.SIZE * count);
    long twos = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
    long fours = (twos * 100 + (twos >>> 16)) & 0x0000_FFFF_0000_FFFFL;
    return areDigits(digits) ? (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL : -1;
  }

  private static boolean areDigits(long bytes) {
    return (((bytes + 0x7676_7676_7676_7676L) | bytes) & 0x8080_8080_8080_8080L) == 0;
  }

  /** The numbers of 24-01-31 or 09:30:00, in bytes 0, 3 and 6. Else below zero. */
  private static long threePairs(long at, long pattern) {
    long digits = Memory.getLong(at) ^ pattern;
    return areDigits(digits) && (digits & 0x0000_FF00_00FF_0000L) == 0
        ? (digits * 10 + (digits >>> 8)) & 0x00FF_0000_FF00_00FFL
        : -1;
  }

  private static int pair(long pairs, int position) {
    return (int) (pairs >> (24 * position)) & 0xFF;
  }

  private static long day(long at) {
    long pairs = threePairs(at + 2, DASHED);
    int year = (int) fewDigits(at, 4);
    int month = pair(pairs, 1);
    int day = pair(pairs, 2);
    if (year < 1
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      return OTHER;
    }
    // In a year that starts with March, the leap day is last, and five months have 153 days.
    int early = (month - 3) >> 31;
    int years = year + early;
    int months = month - 3 + (early & 12);
    return years * 365L
        + years / 4
        - years / 100
        + years / 400
        + (153 * months + 2) / 5
        + day
        - 1
        - EPOCH_DAY;
  }

  private long time(long at, int length) {
    if (length < CLOCK_LENGTH) {
      return OTHER;
    }
    long pairs = threePairs(at, WITH_COLONS);
    long fraction = fraction(at + CLOCK_LENGTH, length - CLOCK_LENGTH);
    return pair(pairs, 0) < 24 && pair(pairs, 1) < 60 && pair(pairs, 2) < 60 && fraction >= 0
        ? (pair(pairs, 0) * 3600L + pair(pairs, 1) * 60L + pair(pairs, 2)) * unit + fraction
        : OTHER;
  }

  private long moment(long at, int length) {
    long day = length < DATE_LENGTH ? OTHER : day(at);
    long ticks = 0;
    if (length > DATE_LENGTH) {
      int gap = Memory.getByte(at + DATE_LENGTH);
      long clock = at + DATE_LENGTH + 1;
      int rest = length - DATE_LENGTH - 1;
      ticks =
          gap != ' ' && gap != 'T'
              ? OTHER
              : kind == Kind.INSTANT ? timeInUtc(clock, rest) : time(clock, rest);
    }
    long seconds = day * Scalar.SECONDS_PER_DAY;
    return day == OTHER || ticks == OTHER || Math.abs(seconds) + 2 * Scalar.SECONDS_PER_DAY > limit
        ? OTHER
        : seconds * unit + ticks;
  }

  /** A time that may end in Z or in an offset such as +05:30, and so fall on another day. */
  private long timeInUtc(long at, int length) {
    if (length > CLOCK_LENGTH && Memory.getByte(at + length - 1) == 'Z') {
      return time(at, length - 1);
    }
    long offset = at + length - OFFSET_LENGTH;
    int sign = length < CLOCK_LENGTH + OFFSET_LENGTH ? 0 : Memory.getByte(offset);
    if (sign != '+' && sign != '-') {
      return time(at, length);
    }
    long ticks = time(at, length - OFFSET_LENGTH);
    long hours = fewDigits(offset + 1, 2);
    long minutes = Memory.getByte(offset + 3) == ':' ? fewDigits(offset + 4, 2) : -1;
    return ticks == OTHER || (hours | minutes) < 0 || hours > 18 || minutes > 59
        ? OTHER
        : ticks + (hours * 60 + minutes) * (sign == '+' ? -60 : 60) * unit;
  }
}
