package io.tabledelta.connectors.evidence;

import io.tabledelta.plan.ColumnPair;
import io.tabledelta.result.ChangeKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bounded part of the streams.
 *
 * @param columns what the values of a row are
 * @param rows the first rows of each stream but Unchanged
 * @param changes by column name
 */
public record Sample(
    List<ColumnPair> columns, Map<ChangeKind, List<Row>> rows, Map<String, Commonest> changes) {
  static final Sample NONE = new Sample(List.of(), Map.of(), Map.of());

  /**
   * A column's commonest changes, most frequent first.
   *
   * @param among how many of its changed cells were counted
   */
  public record Commonest(List<Frequency> changes, long among) {}

  /** A change, how often it was seen, and the key of its first row. */
  public record Frequency(Change change, long count, List<@Nullable String> key) {}

  public List<Row> rows(ChangeKind kind) {
    return rows.getOrDefault(kind, List.of());
  }

  public Commonest commonest(String column) {
    return changes.getOrDefault(column, new Commonest(List.of(), 0));
  }

  public boolean isMasked(String column) {
    return columns.stream().anyMatch(pair -> pair.masked() && pair.name().equals(column));
  }
}
