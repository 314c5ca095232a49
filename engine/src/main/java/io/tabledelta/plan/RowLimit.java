package io.tabledelta.plan;

import io.tabledelta.error.TableDeltaException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.function.LongSupplier;

/** At most so many rows: a count such as {@code 10}, or a share such as {@code 0.5%}. */
public record RowLimit(String text) implements Serializable {
  public static final RowLimit NONE = new RowLimit("0");

  /** Reads the value of an option. */
  public static RowLimit parse(String text, String option) {
    if (!text.matches("\\d{1,18}|(100(\\.0+)?|\\d{1,2}(\\.\\d+)?|\\.\\d+) ?%")) {
      throw new TableDeltaException(
          "%s takes a number of rows or a share, such as 10 or 0.5%%, but was given \"%s\"."
              .formatted(option, text));
    }
    return new RowLimit(text);
  }

  public boolean isPercentage() {
    return text.endsWith("%");
  }

  /** The limit in rows, rounded down. The whole is counted only if the limit is a share of it. */
  public long rows(LongSupplier whole) {
    return isPercentage()
        ? new BigDecimal(text.replace("%", "").strip())
            .multiply(BigDecimal.valueOf(whole.getAsLong(), 2))
            .longValue()
        : Long.parseLong(text);
  }

  @Override
  public String toString() {
    return text;
  }
}
