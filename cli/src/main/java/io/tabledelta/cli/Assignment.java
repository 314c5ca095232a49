package io.tabledelta.cli;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.PerColumn;
import java.util.List;

/** An option's {@code COL=VALUE}. */
public record Assignment(String column, String value) {
  static Assignment required(String text, String option) {
    int equals = text.indexOf('=');
    if (equals <= 0) {
      throw new TableDeltaException(
          option + " takes COLUMN=VALUE, but was given \"" + text + "\".");
    }
    return new Assignment(text.substring(0, equals), text.substring(equals + 1));
  }

  /** A request's method that takes a column and a value. */
  public interface Setter<R> {
    R set(R request, String column, String value);
  }

  /** Gives a request each {@code COL=VALUE} of an option. */
  public static <R> R applyEach(R request, List<String> texts, String option, Setter<R> setter) {
    R result = request;
    for (String text : texts) {
      Assignment assignment = required(text, option);
      result = setter.set(result, assignment.column(), assignment.value());
    }
    return result;
  }

  /** A bare value is for all columns. */
  static Assignment orAll(String text) {
    int equals = text.lastIndexOf('=');
    return new Assignment(
        equals < 0 ? PerColumn.ALL : text.substring(0, equals), text.substring(equals + 1));
  }
}
