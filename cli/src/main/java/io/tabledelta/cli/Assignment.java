package io.tabledelta.cli;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.PerColumn;

/** An option's {@code COL=VALUE}. */
record Assignment(String column, String value) {
  static Assignment required(String text, String option) {
    int equals = text.indexOf('=');
    if (equals <= 0) {
      throw new TableDeltaException(
          option + " takes COLUMN=VALUE, but was given \"" + text + "\".");
    }
    return new Assignment(text.substring(0, equals), text.substring(equals + 1));
  }

  /** A bare value is for all columns. */
  static Assignment orAll(String text) {
    int equals = text.lastIndexOf('=');
    return new Assignment(
        equals < 0 ? PerColumn.ALL : text.substring(0, equals), text.substring(equals + 1));
  }
}
