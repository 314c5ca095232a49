package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.TextReader;
import java.time.ZoneId;
import java.util.stream.IntStream;

/** Finds the rows with the greatest value in one column. NULL is the least. For one thread. */
final class Latest {
  private final Selection selection;
  private final int column;
  private final ZoneId zone;
  private final Scalar[] values = {new Scalar(), new Scalar()};

  Latest(Selection selection, int column, ZoneId zone) {
    this.selection = selection;
    this.column = column;
    this.zone = zone;
  }

  /** The rows that share the greatest value, in input order. */
  int[] greatest(int[] ids) {
    IntStream.Builder tied = IntStream.builder().add(ids[0]);
    int best = ids[0];
    for (int from = 1; from < ids.length; from += Batch.MAX_ROWS - 1) {
      selection.clear();
      selection.add(best);
      IntStream.range(from, Math.min(ids.length, from + Batch.MAX_ROWS - 1))
          .forEach(i -> selection.add(ids[i]));
      Cells cells = selection.read(column)[0];
      for (int row = 1, bestRow = 0; row < selection.size; row++) {
        int order = compare(cells, row, bestRow);
        if (order > 0) {
          bestRow = row;
          best = selection.ids[row];
          tied = IntStream.builder();
        }
        if (order >= 0) {
          tied.add(selection.ids[row]);
        }
      }
    }
    return tied.build().toArray();
  }

  private int compare(Cells cells, int row, int other) {
    if (isAbsent(cells, row) || isAbsent(cells, other)) {
      return Boolean.compare(isAbsent(cells, other), isAbsent(cells, row));
    }
    boolean isValue = load(cells, row, values[0]);
    if (isValue != load(cells, other, values[1])) {
      throw new TableDeltaException(
          "%s, %s and %s: \"%s\" holds both a value and plain text, so neither row is the latest. Correct it."
              .formatted(
                  selection.side.input.name(),
                  selection.side.locate(selection.ids[other]),
                  selection.side.locate(selection.ids[row]),
                  selection.side.input.schema().field(column).name()));
    }
    if (!isValue) {
      return Memory.compare(
          cells.address(row), cells.length(row), cells.address(other), cells.length(other));
    }
    values[0].placeIn(zone);
    values[1].placeIn(zone);
    return values[0].compareValue(values[1]);
  }

  private static boolean isAbsent(Cells cells, int row) {
    return cells.isNull(row) || (!cells.type().isWord() && cells.length(row) == 0);
  }

  /** Reads a cell as the date, number or time that it spells. False if it is plain text. */
  private boolean load(Cells cells, int row, Scalar into) {
    if (cells.type().kind().isScalar()) {
      into.load(cells, row);
      return true;
    }
    TextColumn text = selection.side.input.text(column);
    for (Kind kind : new Kind[] {Kind.TIMESTAMP, Kind.DECIMAL, Kind.TIME}) {
      if (cells.type().kind() == Kind.UNTYPED
          && new TextReader(text, kind, true).readOrStop(cells, row, into)) {
        return true;
      }
    }
    return false;
  }
}
