package io.tabledelta.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows of another batch, which it owns, with other columns or cells. */
public interface BatchView extends Batch {
  /** In place of a column of the other batch: the cells have been added already. */
  int FILLED = -1;

  /** Names the other batch's column that has a column's cells, or else adds them itself. */
  @FunctionalInterface
  interface Mapping {
    int sourceOf(int column, Cells into);
  }

  /** As {@link Batch#read}, with one read of the other batch for all the columns that it has. */
  static void readMapped(
      Batch batch, int[] columns, int[] rows, int from, int to, Cells[] into, Mapping mapping) {
    int[] sources = new int[columns.length];
    Cells[] targets = new Cells[columns.length];
    int count = 0;
    for (int i = 0; i < columns.length; i++) {
      int source = mapping.sourceOf(columns[i], into[i]);
      if (source != FILLED) {
        sources[count] = source;
        targets[count++] = into[i];
      }
    }
    if (count > 0) {
      batch.read(Arrays.copyOf(sources, count), rows, from, to, Arrays.copyOf(targets, count));
    }
  }

  Batch batch();

  @Override
  default int size() {
    return batch().size();
  }

  @Override
  default long touch(int row) {
    return batch().touch(row);
  }

  @Override
  default @Nullable String locate(int row) {
    return batch().locate(row);
  }

  @Override
  default void close() {
    batch().close();
  }
}
