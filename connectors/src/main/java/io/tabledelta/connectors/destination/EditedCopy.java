package io.tabledelta.connectors.destination;

import io.tabledelta.column.Field;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import java.util.ArrayList;
import java.util.List;

/** Edits a table that is no file in the way of one: by writing all its rows anew. */
public final class EditedCopy {
  private final NumberedReader table;
  private final Run run;

  /** The reader must give the same rows in the same order at each scan. */
  public EditedCopy(TableReader original, Run run) {
    List<Field> fields = new ArrayList<>(original.schema().fields());
    fields.add(NumberedReader.ROW_NUMBER);
    this.table = new NumberedReader(original, new Schema(fields), original.schema().size());
    this.run = run;
  }

  /** The rows, each with the hidden number by which an edit finds it. */
  public TableReader original() {
    return table;
  }

  /** Writes the edited table, and returns how many rows each edit affected. */
  public long[] write(List<Edit> edits, TableWriter writer) {
    List<StagedEdit> staged =
        edits.stream().map(edit -> new StagedEdit(edit, table.schema(), run.allocator())).toList();
    new Rewriter(table, staged, writer, run).write();
    return staged.stream().mapToLong(edit -> edit.affected.sum()).toArray();
  }
}
