package io.tabledelta.connectors.evidence;

import io.tabledelta.column.Cells;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts each column's changes over the first changed rows. After those it reads only the columns
 * that have shown none yet, since a rare change is often the one that matters.
 */
final class ChangeCounter {
  private static final int SAMPLED_ROWS = 2_000;
  private static final int SAMPLED_CELLS = 50_000;

  private final RowReader reader;
  private final int[] keyColumns;
  private final List<Column> columns = new ArrayList<>();
  private final int cellsPerColumn;
  private long rows;

  ChangeCounter(Plan plan, List<Summary.Column> counts, RowReader reader) {
    this.reader = reader;
    this.keyColumns = Plan.newColumns(plan.keys());
    Set<String> changed = new HashSet<>();
    counts.stream().filter(c -> c.changed() > 0).forEach(c -> changed.add(c.name()));
    for (int position = 0; position < plan.pairs().size(); position++) {
      ColumnPair pair = plan.pairs().get(position);
      if (changed.contains(pair.name()) && !pair.masked()) {
        columns.add(new Column(pair, position));
      }
    }
    this.cellsPerColumn = Math.min(SAMPLED_ROWS, SAMPLED_CELLS / Math.max(1, columns.size()));
  }

  void count(Changes changes) {
    boolean sampling = rows < SAMPLED_ROWS;
    rows += changes.size();
    List<Column> open =
        columns.stream().filter(column -> column.cells < (sampling ? cellsPerColumn : 1)).toList();
    if (open.isEmpty()) {
      return;
    }
    List<ColumnPair> pairs = open.stream().map(column -> column.pair).toList();
    Cells[] older = changes.oldCells(Plan.oldColumns(pairs));
    Cells[] newer = changes.newCells(Plan.newColumns(pairs));
    for (int c = 0; c < older.length; c++) {
      // A verdict decodes every column, so it waits until this one's bytes differ.
      if (sampling || !isIdentical(older[c], newer[c])) {
        open.get(c).count(changes, older[c], newer[c]);
      }
    }
  }

  private static boolean isIdentical(Cells older, Cells newer) {
    boolean identical =
        older.type().equals(newer.type())
            || (older.type().kind().isText() && newer.type().kind().isText());
    for (int row = 0; identical && row < older.size(); row++) {
      identical = older.identical(row, newer, row);
    }
    return identical;
  }

  Map<String, Sample.Commonest> commonest(int most) {
    Map<String, Sample.Commonest> commonest = new HashMap<>();
    for (Column column : columns) {
      List<Sample.Frequency> top =
          column.seen.values().stream()
              .sorted(Comparator.comparingLong(frequency -> -frequency.count()))
              .limit(most)
              .toList();
      commonest.put(column.pair.name(), new Sample.Commonest(top, column.cells));
    }
    return commonest;
  }

  private final class Column {
    private final ColumnPair pair;
    private final int position;
    private final Map<Change, Sample.Frequency> seen = new LinkedHashMap<>();
    private int cells;

    Column(ColumnPair pair, int position) {
      this.pair = pair;
      this.position = position;
    }

    void count(Changes changes, Cells older, Cells newer) {
      Cells[] keys = changes.newCells(keyColumns);
      for (int row = 0; row < older.size() && cells < cellsPerColumn; row++) {
        if (reader.isChanged(changes, position, row)) {
          cells++;
          Change change = reader.change(position, older, newer, row);
          Sample.Frequency known = seen.get(change);
          seen.put(
              change,
              known == null
                  ? new Sample.Frequency(change, 1, key(keys, row))
                  : new Sample.Frequency(change, known.count() + 1, known.key()));
        }
      }
    }

    private List<@Nullable String> key(Cells[] keys, int row) {
      List<@Nullable String> key = new ArrayList<>(keys.length);
      for (int part = 0; part < keys.length; part++) {
        key.add(reader.text(part, keys[part], row));
      }
      return key;
    }
  }
}
