package io.tabledelta.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;

/**
 * Spells the cells that are words in full precision, so that they read back as the same values. For
 * one thread.
 */
public final class WordSpeller {
  /** The most that a cell takes, apart from a decimal's zeros, with what writing it may touch. */
  private static final int ROOM = 64;

  private static final int EIGHT_DECIMALS = 100_000_000;

  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);

  private final Scalar moment = new Scalar();
  private byte[] text = new byte[ROOM];
  private int size;

  /** Appends a cell that is not NULL, and returns how many bytes that took. */
  public int add(Cells cells, int row) {
    int start = size;
    int scale = cells.type().scale();
    if (size + ROOM + Math.abs(scale) > text.length) {
      text = Arrays.copyOf(text, 2 * text.length + Math.abs(scale));
    }
    switch (cells.type().kind()) {
      case BOOLEAN -> add(cells.word(row) != 0 ? TRUE : FALSE);
      case INTEGER -> addInteger(cells.word(row));
      case DECIMAL -> addDecimal(cells.word(row), scale);
      case FLOAT -> add(plain(Float.toString((float) cells.doubleValue(row))));
      case DOUBLE -> addDouble(cells.doubleValue(row));
      default -> addTime(cells, row);
    }
    return size - start;
  }

  /** Removes all the text, and returns it. */
  String take() {
    String all = new String(text, 0, size, US_ASCII);
    size = 0;
    return all;
  }

  /** Removes all the text, and returns an array that starts with it until more is added. */
  public byte[] lend() {
    size = 0;
    return text;
  }

  /** Removes all the text, and returns the address of a copy that lives as long as these cells. */
  long moveTo(Cells owner) {
    long address = owner.space(size);
    Memory.copy(text, 0, address, size);
    size = 0;
    return address;
  }

  private void addDecimal(long unscaled, int scale) {
    int first = size + (unscaled < 0 ? 1 : 0);
    addInteger(unscaled);
    if (scale <= 0) {
      for (int zero = unscaled == 0 ? 0 : scale; zero < 0; zero++) {
        add('0');
      }
      return;
    }
    // From the last digit back, each moves on to make room for the point and any leading zeros.
    int digit = size - 1;
    size = first + Math.max(size - first, scale + 1) + 1;
    for (int at = size - 1; at >= size - scale; at--) {
      text[at] = digit >= first ? text[digit--] : (byte) '0';
    }
    text[size - scale - 1] = '.';
    if (digit < first) {
      text[first] = '0';
    }
  }

  /** No two decimals of up to 15 digits name one double, so one that does is the shortest. */
  private void addDouble(double value) {
    double magnitude = Math.abs(value);
    double units = Math.rint(magnitude * EIGHT_DECIMALS);
    if (magnitude < 1e-3 || magnitude >= 1e7 || units / EIGHT_DECIMALS != magnitude) {
      add(plain(Double.toString(value)));
      return;
    }
    if (value < 0) {
      add('-');
    }
    addInteger((long) units / EIGHT_DECIMALS);
    addFraction((long) units % EIGHT_DECIMALS, EIGHT_DECIMALS);
    while (text[size - 1] == '0' && text[size - 2] != '.') {
      size--;
    }
  }

  private void addFraction(long parts, long powerOfTen) {
    // The leading 1 keeps the zeros after it, and becomes the point.
    int point = size;
    addInteger(powerOfTen + parts);
    text[point] = '.';
  }

  /** Spells out a moderate exponent, and signs any other: a bare 1E3 would read back as text. */
  private static String plain(String floating) {
    int e = floating.indexOf('E');
    if (e < 0) {
      return floating;
    }
    int exponent = Integer.parseInt(floating, e + 1, floating.length(), 10);
    BigDecimal number = new BigDecimal(floating).stripTrailingZeros();
    return exponent >= -7 && exponent < 15
        ? number.toPlainString()
        : floating.substring(0, e) + (exponent < 0 ? "e" : "e+") + exponent;
  }

  private void addTime(Cells cells, int row) {
    Kind kind = cells.type().kind();
    moment.load(cells, row);
    if (moment.family() == Scalar.Family.NOT_FINITE) {
      add(Double.toString(moment.toDouble()));
    } else if (kind == Kind.TIME) {
      addLength(moment.seconds(), moment.nanos());
    } else {
      addDate(LocalDate.ofEpochDay(Math.floorDiv(moment.seconds(), Scalar.SECONDS_PER_DAY)));
      if (kind != Kind.DATE) {
        add(' ');
        addClock(Math.floorMod(moment.seconds(), Scalar.SECONDS_PER_DAY), moment.nanos());
      }
      if (kind == Kind.INSTANT) {
        add('Z');
      }
    }
  }

  /** A time may also be a length of time, which may be negative. The nanos count upward. */
  private void addLength(long seconds, int nanos) {
    if (seconds >= 0) {
      addClock(seconds, nanos);
    } else {
      add('-');
      addClock(nanos == 0 ? -seconds : -seconds - 1, nanos == 0 ? 0 : 1_000_000_000 - nanos);
    }
  }

  private void addDate(LocalDate date) {
    if (date.getYear() < 0 || date.getYear() > 9999) {
      add(date.toString());
      return;
    }
    addTwoDigits(date.getYear() / 100);
    addTwoDigits(date.getYear() % 100);
    add('-');
    addTwoDigits(date.getMonthValue());
    add('-');
    addTwoDigits(date.getDayOfMonth());
  }

  /** Appends a time of day as 09:30:00.250. */
  void addClock(long seconds, int nanos) {
    if (seconds < 100 * 3600) {
      addTwoDigits((int) seconds / 3600);
    } else {
      addInteger(seconds / 3600);
    }
    add(':');
    addTwoDigits((int) (seconds / 60 % 60));
    add(':');
    addTwoDigits((int) (seconds % 60));
    if (nanos != 0) {
      addFraction(nanos, 1_000_000_000);
      size -= nanos % 1_000_000 == 0 ? 6 : nanos % 1000 == 0 ? 3 : 0;
    }
  }

  private void addTwoDigits(int number) {
    text[size] = (byte) ('0' + number / 10);
    text[size + 1] = (byte) ('0' + number % 10);
    size += 2;
  }

  private void addInteger(long number) {
    size = Digits.write(number, text, size);
  }

  private void add(char character) {
    text[size++] = (byte) character;
  }

  private void add(String ascii) {
    add(ascii.getBytes(US_ASCII));
  }

  private void add(byte[] bytes) {
    System.arraycopy(bytes, 0, text, size, bytes.length);
    size += bytes.length;
  }
}
