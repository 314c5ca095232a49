package io.tabledelta.rule;

import io.tabledelta.column.Kind;
import io.tabledelta.value.Scalar;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of comparing one column.
 *
 * @param declared the kind that its text holds, or null to infer it
 * @param strict whether text equals only the same text
 * @param padded whether trailing spaces are not data, as under many collations
 * @param seconds how far apart two times may be
 */
public record Leniency(
    @Nullable Kind declared,
    boolean strict,
    boolean trim,
    boolean padded,
    boolean ignoreCase,
    @Nullable BigDecimal absolute,
    @Nullable BigDecimal relative,
    @Nullable BigDecimal seconds,
    ZoneId zone) {

  boolean foldsText() {
    return trim || padded || ignoreCase;
  }

  boolean toleratesNumbers() {
    return absolute != null || relative != null;
  }

  /** Judges two values, giving {@code same} if they are one. */
  Verdict judge(Scalar older, Scalar newer, Verdict same) {
    older.placeIn(zone);
    newer.placeIn(zone);
    if (older.sameValue(newer)) {
      return same;
    }
    return older.family() == newer.family() && tolerates(older, newer)
        ? Verdict.TOLERATED
        : Verdict.CHANGED;
  }

  private boolean tolerates(Scalar older, Scalar newer) {
    return switch (older.family()) {
      case NOT_FINITE -> false;
      case MOMENT, TIME -> seconds != null && gap(older, newer).compareTo(seconds) <= 0;
      case NUMBER ->
          (absolute != null && gap(older, newer).compareTo(absolute) <= 0)
              || (relative != null
                  && gap(older, newer).compareTo(relative.multiply(larger(older, newer))) <= 0);
    };
  }

  private static BigDecimal gap(Scalar older, Scalar newer) {
    return older.toBigDecimal().subtract(newer.toBigDecimal()).abs();
  }

  private static BigDecimal larger(Scalar older, Scalar newer) {
    return older.toBigDecimal().abs().max(newer.toBigDecimal().abs());
  }
}
