package io.tabledelta;

import io.tabledelta.column.Names;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.PerColumn;
import io.tabledelta.plan.Settings;
import io.tabledelta.spi.CommitUnknownException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps masked values out of what the plan does not govern: failures, and the options on record.
 */
final class Masks {
  /** The options that are given as a column and one of its values. */
  private static final Set<String> WITH_VALUES =
      Set.of("scope", "deleted-when", "stamp", "stamp-insert");

  private Masks() {}

  /** The options as the user gave them, but for any value of a masked column. */
  static Map<String, List<String>> optionsOnRecord(Settings settings) {
    Map<String, List<String>> given = new LinkedHashMap<>(settings.given);
    given.replaceAll(
        (option, values) ->
            WITH_VALUES.contains(option)
                ? values.stream().map(value -> hide(value, settings)).toList()
                : values);
    return Collections.unmodifiableMap(given);
  }

  private static String hide(String assignment, Settings settings) {
    String column = assignment.substring(0, assignment.indexOf('='));
    boolean isMasked =
        settings.masked.entries().stream()
            .map(PerColumn.Entry::column)
            .anyMatch(
                name -> name.equals(PerColumn.ALL) || Names.fold(name).equals(Names.fold(column)));
    return isMasked ? column + "=(masked)" : assignment;
  }

  /**
   * A failure without any value that it quotes, since which column a database's message speaks of
   * cannot be told. Its causes go too, as a stack trace would show them.
   */
  static TableDeltaException hide(TableDeltaException failure) {
    String message = String.valueOf(failure.getMessage());
    boolean quotes = false;
    for (Throwable link = failure; link != null; link = link.getCause()) {
      if (link instanceof TableDeltaException known
          && known.quotation()
              instanceof TableDeltaException.Quotation(String text, String standIn)) {
        message = message.replace(text, standIn);
        quotes = true;
      }
    }
    if (!quotes) {
      return failure;
    }
    TableDeltaException hidden =
        failure instanceof CommitUnknownException
            ? new CommitUnknownException(message, null)
            : new TableDeltaException(message);
    hidden.setStackTrace(failure.getStackTrace());
    return hidden;
  }
}
