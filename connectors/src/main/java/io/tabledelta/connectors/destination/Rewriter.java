package io.tabledelta.connectors.destination;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Rewritable;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Writes a file's rows with the edits made, in their order, and then the rows that are added. */
final class Rewriter {
  private final NumberedReader table;
  private final List<StagedEdit> edits;
  private final TableWriter writer;
  private final Run run;
  private final Schema written;

  /** A split's chunks wait for its turn, so new ones would outlive the collector's young space. */
  private final Queue<Chunk> idle = new ConcurrentLinkedQueue<>();

  Rewriter(NumberedReader table, List<StagedEdit> edits, TableWriter writer, Run run) {
    this.table = table;
    this.edits = edits;
    this.writer = writer;
    this.run = run;
    this.written = table.schema().select(table.schema().visibleColumns());
  }

  void write() {
    write(_ -> true);
  }

  /** Leaves out the splits, by position, that are not {@code wanted}. No edit may touch those. */
  void write(IntPredicate wanted) {
    List<Split> all = table.splits(table.schema().allColumns());
    List<Split> splits = IntStream.range(0, all.size()).filter(wanted).mapToObj(all::get).toList();
    inOrder(
        splits.size(),
        (split, steps) -> splits.get(split).scan(batch -> steps.add(rewrite(batch))));
    for (int position = 0; position < edits.size(); position++) {
      StagedEdit edit = edits.get(position);
      List<StagedEdit> later = edits.subList(position + 1, edits.size());
      int count = edit.addsRows() ? Math.ceilDiv(edit.size(), run.batchRows()) : 0;
      inOrder(count, (part, steps) -> steps.add(add(edit, part * run.batchRows(), later)));
    }
    idle.forEach(Chunk::close);
    idle.clear();
    writer.finish();
  }

  /** Runs tasks in parallel, and the steps that each lists in the order of the tasks. */
  private void inOrder(int count, BiConsumer<Integer, List<Runnable>> task) {
    run.workers()
        .forEachInOrder(
            count,
            () ->
                number -> {
                  List<Runnable> steps = new ArrayList<>();
                  task.accept(number, steps);
                  return () -> steps.forEach(Runnable::run);
                });
  }

  private Runnable rewrite(Batch batch) {
    Chunk chunk = takeChunk();
    batch.read(table.schema().allColumns(), chunk.rows.columns());
    if (table.file() instanceof Rewritable file && file.keepsRowBytes()) {
      batch.readRaw(0, table.ownColumns() - 1, chunk.originals);
    } else {
      chunk.originals.addNulls(batch.size());
    }
    int[][] found = new int[edits.size()][];
    Arrays.setAll(found, position -> chunk.match(edits.get(position)));
    for (int position = 0; position < found.length; position++) {
      StagedEdit edit = edits.get(position);
      chunk.apply(
          edit, edit.action == Edit.Action.UPDATE_ALL ? chunk.match(edit) : found[position]);
    }
    Runnable step = chunk.prepare();
    run.progress().advance(batch.size());
    return () -> {
      step.run();
      batch.close();
    };
  }

  private Runnable add(StagedEdit edit, int first, List<StagedEdit> later) {
    int size = Math.min(run.batchRows(), edit.size() - first);
    Chunk chunk = takeChunk();
    Arrays.stream(chunk.rows.columns()).forEach(cells -> cells.addNulls(size));
    chunk.originals.addNulls(size);
    for (int row = 0; row < size; row++) {
      edit.write(first + row, chunk.rows, row);
    }
    edit.affected.add(edit.action == Edit.Action.INSERT ? size : 0);
    later.stream()
        .filter(other -> other.action == Edit.Action.UPDATE_ALL)
        .forEach(other -> chunk.apply(other, chunk.match(other)));
    return chunk.prepare();
  }

  private Chunk takeChunk() {
    return Objects.requireNonNullElseGet(idle.poll(), Chunk::new);
  }

  /** A few rows on their way to the file. Edits only point their cells elsewhere. */
  private final class Chunk {
    private final Rows rows = Rows.empty(table.schema(), run.allocator());
    private final Cells originals = new Cells(ColumnType.TEXT, run.allocator());
    private final BitSet deleted = new BitSet();

    /** Finds each row's part in an edit, and gives a copy the values that it carries. */
    int[] match(StagedEdit edit) {
      int[] found = new int[rows.size()];
      for (int row = 0; row < found.length; row++) {
        found[row] = deleted.get(row) ? StagedEdit.NONE : edit.find(rows, row);
        if (found[row] != StagedEdit.NONE && edit.action == Edit.Action.COPY) {
          edit.carry(found[row], rows, row);
        }
      }
      return found;
    }

    void apply(StagedEdit edit, int[] found) {
      for (int row = 0; row < found.length; row++) {
        if (found[row] != StagedEdit.NONE) {
          edit.affected.increment();
          if (edit.action == Edit.Action.DELETE) {
            deleted.set(row);
          } else if (edit.action != Edit.Action.COPY) {
            edit.write(found[row], rows, row);
            originals.set(row, 0, Cells.NULL);
          }
        }
      }
    }

    Runnable prepare() {
      Cells[] kept = new Cells[written.size()];
      Arrays.setAll(kept, column -> withoutDeleted(rows.column(column)));
      Runnable step = writer.prepare(new Rows(written, kept), withoutDeleted(originals));
      return () -> {
        step.run();
        rows.clear();
        originals.clear();
        deleted.clear();
        idle.add(this);
      };
    }

    void close() {
      rows.close();
      originals.close();
    }

    private Cells withoutDeleted(Cells cells) {
      if (deleted.isEmpty()) {
        return cells;
      }
      Cells kept = new Cells(cells.type(), run.allocator());
      for (int row = 0; row < cells.size(); row++) {
        if (!deleted.get(row)) {
          kept.addView(cells, row);
        }
      }
      return kept;
    }
  }
}
