package io.tabledelta.dimension.load;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Edit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A copy of an edit's rows, which needs neither of the tables that they were made from. */
record HeldRows(Schema schema, List<Batch> batches, Allocator allocator) implements Iterable<Rows> {
  /** The same edit, with its rows made now. */
  static Edit hold(Edit edit, Allocator allocator) {
    List<Batch> batches = new ArrayList<>();
    for (Rows rows : edit.rows()) {
      batches.add(new StoredBatch(rows.columns(), rows.size(), allocator));
    }
    Schema schema = new Schema(Stream.concat(edit.match().stream(), edit.set().stream()).toList());
    HeldRows held = new HeldRows(schema, batches, allocator);
    return new Edit(edit.action(), edit.match(), edit.set(), edit.carry(), edit.count(), held);
  }

  @Override
  public Iterator<Rows> iterator() {
    Rows rows = Rows.empty(schema, allocator);
    return Rows.ofEach(
        batches,
        batch -> {
          rows.clear();
          batch.read(schema.allColumns(), rows.columns());
          return rows;
        });
  }
}
