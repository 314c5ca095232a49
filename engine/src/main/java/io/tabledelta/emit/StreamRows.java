package io.tabledelta.emit;

import io.tabledelta.bind.Binding;
import io.tabledelta.change.ChangeCursor;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.RowRange;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Layout;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.Speller;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** One thread's workspace for the rows of the streams, a range at a time. */
final class StreamRows implements AutoCloseable {
  final Binding binding;
  final ChangeCursor cursor;
  final Allocator allocator;
  private final Layout layout;
  private final Map<ChangeKind, Schema> schemas = new EnumMap<>(ChangeKind.class);
  private final Cells reasons;
  private final Rows changedCells;
  private final Cells names;
  private final Speller speller = new Speller();
  private @Nullable ArrowView arrow;
  private @Nullable LentChanges lent;

  StreamRows(ChangeSet changes, Layout layout, Allocator allocator) {
    this.binding = changes.binding();
    this.cursor = changes.cursor();
    this.allocator = allocator;
    this.layout = layout;
    this.reasons = new Cells(ColumnType.TEXT, allocator);
    this.changedCells = Rows.empty(layout.cellsSchema(), allocator);
    this.names = new Cells(ColumnType.TEXT, allocator);
    layout.plan().compared().forEach(pair -> names.addString(pair.name()));
  }

  /** Moves on to a range of one stream, as sinks will see it. */
  LentChanges lend(RowRange range) {
    lent = new LentChanges(this, range);
    return lent;
  }

  Rows wholeRows(ChangeKind kind) {
    Schema schema = schemas.computeIfAbsent(kind, layout::schema);
    Cells[] own =
        kind == ChangeKind.DELETED
            ? cursor.oldCells(layout.oldSchema().visibleColumns())
            : cursor.newCells(layout.newSchema().visibleColumns());
    Cells[] columns = Arrays.copyOf(own, schema.size());
    if (layout.hasSurrogate(kind)) {
      columns[own.length] = cursor.oldCells(layout.surrogate())[0];
    } else if (kind == ChangeKind.REJECTED) {
      while (reasons.size() < cursor.size()) {
        reasons.addString(cursor.reason(reasons.size()));
      }
      columns[own.length] = reasons;
    }
    return new Rows(schema, columns);
  }

  VectorSchemaRoot arrowRows(ChangeKind kind) {
    arrow = arrow == null ? new ArrowView() : arrow;
    return arrow.of(wholeRows(kind));
  }

  Rows changedCells(ChangeKind kind) {
    if (changedCells.size() > 0 || !kind.isChanged()) {
      return changedCells;
    }
    List<ColumnPair> compared = layout.plan().compared();
    Cells[] keys = cursor.newCells(Plan.newColumns(layout.plan().keys()));
    Cells[] older = cursor.oldCells(Plan.oldColumns(compared));
    Cells[] newer = cursor.newCells(Plan.newColumns(compared));
    for (int row = 0; row < cursor.size(); row++) {
      for (int pair = 0; pair < older.length; pair++) {
        if (cursor.verdict(pair, row) == Verdict.CHANGED) {
          for (int k = 0; k < keys.length; k++) {
            changedCells.column(k).addView(keys[k], row);
          }
          changedCells.column(keys.length).addView(names, pair);
          speller.addAll(older[pair], row, row + 1, changedCells.column(keys.length + 1));
          speller.addAll(newer[pair], row, row + 1, changedCells.column(keys.length + 2));
        }
      }
    }
    return changedCells;
  }

  /** Drops what was made of the range. */
  void clear() {
    reasons.clear();
    changedCells.clear();
    if (arrow != null) {
      arrow.release();
    }
  }

  @Override
  public void close() {
    if (lent != null) {
      lent.expire();
    }
    if (arrow != null) {
      arrow.close();
    }
    cursor.close();
    reasons.close();
    changedCells.close();
    names.close();
  }
}
