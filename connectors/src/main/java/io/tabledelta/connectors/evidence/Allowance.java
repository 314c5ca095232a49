package io.tabledelta.connectors.evidence;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.Summary;
import java.math.BigDecimal;

/** How many rows may differ in a run that still passes: a number, or a share of the larger side. */
public record Allowance(BigDecimal amount, boolean isPercent) {
  public static final Allowance NONE = new Allowance(BigDecimal.ZERO, false);

  /** Reads {@code 10} or {@code 0.5%}. */
  public static Allowance parse(String text) {
    if (!text.matches("\\d{1,18}|(100(\\.0+)?|\\d{1,2}(\\.\\d+)?|\\.\\d+) ?%")) {
      throw new TableDeltaException(
          "--allow takes a number of rows or a share, such as 10 or 0.5%, but was given \""
              + text
              + "\".");
    }
    return new Allowance(new BigDecimal(text.replace("%", "").strip()), text.endsWith("%"));
  }

  public long rows(Summary summary) {
    long larger = Math.max(summary.older().rows(), summary.newer().rows());
    return (isPercent ? amount.multiply(BigDecimal.valueOf(larger, 2)) : amount).longValue();
  }
}
