package io.tabledelta.keymap.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import java.util.List;

/** A few rows in memory as a table, or with none, a stand-in for a table of this schema. */
record Held(String name, Schema schema, Notation notation, List<Batch> batches)
    implements Table, TableReader {

  static Input standIn(String name, Schema schema, Run run) {
    return new Input(name, new Held(name, schema, Notation.UNKNOWN, List.of()), run);
  }

  @Override
  public TableReader open(Run run) {
    return this;
  }

  @Override
  public List<Split> splits(int[] columns) {
    return batches.stream().<Split>map(batch -> to -> to.accept(new Lent(batch))).toList();
  }

  /** A batch that outlives the scan that closes it. */
  private record Lent(Batch batch) implements Batch {
    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      batch.read(columns, rows, from, to, into);
    }
  }
}
