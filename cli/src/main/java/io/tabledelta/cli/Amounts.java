package io.tabledelta.cli;

import io.tabledelta.error.TableDeltaException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Numbers with units, as options take them. */
final class Amounts {
  private static final long SECOND = 1_000_000_000L;

  private Amounts() {}

  static BigDecimal number(String text, String option) {
    return parse(text, option, Map.of("", 1L), "a number such as 0.01");
  }

  static BigDecimal fraction(String text, String option) {
    return parse(text, option, Map.of("", 100L, "%", 1L), "a fraction such as 0.001 or 0.1%")
        .movePointLeft(2);
  }

  static Duration duration(String text, String option) {
    Map<String, Long> nanos =
        Map.of(
            "ns",
            1L,
            "us",
            1000L,
            "ms",
            1_000_000L,
            "",
            SECOND,
            "s",
            SECOND,
            "m",
            60 * SECOND,
            "min",
            60 * SECOND,
            "h",
            3600 * SECOND,
            "d",
            86_400 * SECOND);
    return Duration.ofNanos(
        clamp(parse(text, option, nanos, "a time such as 3ms, 1s, 5m, 2h or 1d")));
  }

  static long bytes(String text, String option) {
    Map<String, Long> bytes =
        Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30, "t", 1L << 40);
    return clamp(
        parse(text.replaceFirst("(?i)i?b$", ""), option, bytes, "a size such as 500M or 4G"));
  }

  private static long clamp(BigDecimal amount) {
    return (long) Math.rint(amount.doubleValue());
  }

  private static BigDecimal parse(
      String text, String option, Map<String, Long> units, String expected) {
    String number = text.replaceFirst(" *[a-zA-Z%]*$", "");
    Long unit = units.get(text.substring(number.length()).strip().toLowerCase(Locale.ROOT));
    if (unit == null || !number.matches("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?")) {
      throw new TableDeltaException(
          option + " takes " + expected + ", but was given \"" + text + "\".");
    }
    return new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
  }
}
