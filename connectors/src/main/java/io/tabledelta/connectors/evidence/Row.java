package io.tabledelta.connectors.evidence;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a stream, as text.
 *
 * @param values the paired columns, key first: the new side's, or the old side's if it is Deleted
 * @param changes the changed cells, by their position among the values
 * @param reason why the row was rejected; else empty
 */
public record Row(List<@Nullable String> values, Map<Integer, Change> changes, String reason) {
  /** About how many bytes of memory the row takes. */
  long weight() {
    long weight = 100L + reason.length();
    for (String value : values) {
      weight += value == null ? 8 : 48L + value.length();
    }
    for (Change change : changes.values()) {
      weight += 128L + (change.older() == null ? 0 : change.older().length());
    }
    return weight;
  }
}
