package io.tabledelta.value;

import static io.tabledelta.value.Calendar.CLOCK_LENGTH;
import static io.tabledelta.value.Calendar.DATE_LENGTH;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;

/**
 * Reads the one spelling in which machines print values, straight into the words of a type: {@code
 * -12.50}, {@code true}, {@code 2024-01-31 09:30:00.25}. It takes only what the type holds exactly,
 * eight bytes a step, and leaves all else to its caller. Any thread may use it.
 */
public final class PlainValues {
  /** What any other text reads as. */
  public static final long OTHER = Long.MIN_VALUE;

  private static final long TRUE = 0x65_7572_74L;
  private static final long FALSE = 0x65_736C_6166L;

  /** 0001-01-01: many types have no year before it. */
  private static final int FIRST_DAY = -719_162;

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
    long whole = Digits.number(at + sign, count);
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
        count > 0 && count <= scale && Memory.getByte(at) == '.'
            ? Digits.number(at + 1, count)
            : -1;
    return digits < 0 ? -1 : digits * Scalar.powerOfTen(scale - count);
  }

  private static long day(long at) {
    int day = Calendar.yearFirst(at, '-');
    return day < FIRST_DAY ? OTHER : day;
  }

  private long time(long at, int length) {
    if (length < CLOCK_LENGTH) {
      return OTHER;
    }
    int second = Calendar.clock(at);
    long fraction = fraction(at + CLOCK_LENGTH, length - CLOCK_LENGTH);
    return second != Calendar.NONE && fraction >= 0 ? second * unit + fraction : OTHER;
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

  /** A time that may end in Z or in an offset such as +05 or +05:30, and so fall on another day. */
  private long timeInUtc(long at, int length) {
    if (length > CLOCK_LENGTH && Memory.getByte(at + length - 1) == 'Z') {
      return time(at, length - 1);
    }
    boolean hasMinutes = length > CLOCK_LENGTH && Memory.getByte(at + length - 3) == ':';
    int offsetLength = hasMinutes ? "+05:30".length() : "+05".length();
    long offset = at + length - offsetLength;
    int sign = length < CLOCK_LENGTH + offsetLength ? 0 : Memory.getByte(offset);
    if (sign != '+' && sign != '-') {
      return time(at, length);
    }
    long ticks = time(at, length - offsetLength);
    long hours = Digits.number(offset + 1, 2);
    long minutes = hasMinutes ? Digits.number(offset + 4, 2) : 0;
    return ticks == OTHER || (hours | minutes) < 0 || hours > 18 || minutes > 59
        ? OTHER
        : ticks + (hours * 60 + minutes) * (sign == '+' ? -60 : 60) * unit;
  }
}
