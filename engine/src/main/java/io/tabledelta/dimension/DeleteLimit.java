package io.tabledelta.dimension;

import io.tabledelta.error.TableDeltaException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.function.LongSupplier;

/** The most keys that may go missing in one load: a count, or a percentage of those in scope. */
public record DeleteLimit(BigDecimal amount, boolean isPercentage) implements Serializable {
  /** Reads {@code N} or {@code N%}. */
  public static DeleteLimit parse(String text) {
    if (!text.matches("\\d+|\\d+(\\.\\d+)?%")) {
      throw new TableDeltaException(
          "--max-deletes takes a count or a percentage, such as 500 or 40%, but was given \""
              + text
              + "\".");
    }
    return new DeleteLimit(new BigDecimal(text.replace("%", "")), text.endsWith("%"));
  }

  /** Whether so many may go. The keys in scope are counted only if the answer depends on them. */
  public boolean allows(long missing, LongSupplier inScope) {
    BigDecimal most =
        isPercentage ? amount.multiply(BigDecimal.valueOf(inScope.getAsLong(), 2)) : amount;
    return BigDecimal.valueOf(missing).compareTo(most) <= 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (isPercentage ? "%" : "");
  }
}
