package io.tabledelta.history;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.TableRows;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.scan.Replay;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import io.tabledelta.versions.Versions;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies a source whose rows may lie anywhere in time to all the versions of its keys. It stands
 * in for the comparison, since each row is compared with whatever held just before it: a stored
 * version or an earlier row. Keys that the source lacks are left to the {@link HistoryPass}.
 */
public final class DatedPass {
  private final LoadContext context;
  private final Binding binding;
  private final Run run;
  private final int[] storedColumns;
  private final RowsByKey index;
  private final DatedOutcomes outcomes;
  private final int[] bounds;
  private final DatedEdits edits;
  private final @Nullable SplicedRanges spliced;
  private final ChangeSet changes;

  /** The rows that delete a key, less the stored keys that are gone once all are applied. */
  private final LongAdder passingDeletes = new LongAdder();

  /**
   * Does the pass.
   *
   * @param stored every version of at least the source's keys
   * @param source the source's rows, and of those with one key the ones that count
   */
  public DatedPass(
      LoadContext context, List<Batch> stored, DatedSource source, boolean listsSpliced, Run run) {
    List<Batch> latest = context.latest().batches();
    this.context = context;
    this.binding = new Binding(context.plan(), context.history().table(), context.source().input());
    this.run = run;
    this.storedColumns =
        Schema.union(
            LoadContext.oldColumns(context.dimension(), context.source(), context.options()),
            context.dimension().columns(List.of(SystemColumn.values())));
    this.outcomes = new DatedOutcomes(binding, latest, stored, source.batches(), run);
    this.index = new RowsByKey(context.keys(), run);
    run.progress().phase("Grouping", -1);
    index.add(
        false,
        binding.newer().schema(),
        source.batches(),
        Plan.newColumns(context.plan().pairs()),
        cells -> source.newDescriber(context, outcomes, cells));
    index.sortKeys();
    addStored(stored);
    run.workers().forEachInRanges(latest.size(), () -> missingFinder(latest));
    this.bounds = index.groupBounds();
    this.edits =
        new DatedEdits(context, bounds.length - 1, new VersionValues(context, newGroup()), run);
    this.spliced = listsSpliced ? new SplicedRanges(context, bounds.length - 1, run) : null;
    run.progress().phase("Comparing", -1);
    run.workers().forEach(bounds.length - 1, Worker::new);
    if (spliced == null) {
      // The edits are copies, so a destination in this process can use the memory meanwhile.
      index.close();
    }
    this.changes = outcomes.finish();
  }

  private void addStored(List<Batch> stored) {
    index.add(true, binding.older().schema(), stored, storedColumns, StoredDescriber::new);
  }

  private KeyGroup newGroup() {
    return new KeyGroup(index, binding, storedColumns, run.allocator());
  }

  private IntConsumer missingFinder(List<Batch> latest) {
    int[] key = context.keys().columns();
    Rows cells = Rows.empty(binding.older().schema(), run.allocator());
    KeyEncoder encoder = context.keys().encoder();
    return position -> {
      cells.load(latest.get(position), key);
      encoder.encode(true, cells::column);
      for (int row = 0; row < latest.get(position).size(); row++) {
        if (!index.has(encoder, row)) {
          outcomes.markMissing(TableRows.id(position, row));
        }
      }
    };
  }

  private final class StoredDescriber implements RowsByKey.Describer {
    private final Versions versions = new Versions(context.history());
    private final Condition scope = context.newScope();
    private final Rows cells;

    StoredDescriber(Rows cells) {
      this.cells = cells;
    }

    @Override
    public int[] columns() {
      return storedColumns;
    }

    @Override
    public void load(int size) {
      versions.load(cells::column);
      scope.load(cells::column, size);
    }

    @Override
    public DatedRow describe(int id, int row) {
      boolean isSpecial = context.specials().areLowSurrogates() && versions.hasLowSurrogate(row);
      int flags =
          DatedRow.STORED
              | (versions.isMarked(row) ? DatedRow.DELETED : 0)
              | (versions.isInferred(row) ? DatedRow.INFERRED : 0)
              | (isSpecial || !scope.holds(row) ? DatedRow.PROTECTED : 0);
      // Where only a flag says that a row has ended, it held for at least a tick.
      long end =
          versions.isOpen(row) || context.dimension().has(SystemColumn.END)
              ? versions.end(row)
              : context.times().ceiling(versions.start(row) + 1);
      return new DatedRow(id, 0, flags, versions.start(row), end, versions.number(row));
    }
  }

  private final class Worker implements IntConsumer {
    private final KeyGroup group = newGroup();
    private final VersionValues values = new VersionValues(context, group);
    private final DatedChanges sorter = new DatedChanges(context, group, outcomes);
    private final KeyHistory history = new KeyHistory(context, values, outcomes);
    private final DatedOutcomes.Recorder recorder = outcomes.new Recorder(group);
    private final DatedEdits.Writer writer = edits.new Writer(group, values);
    private final SplicedRanges.@Nullable Finder ranges =
        spliced == null ? null : spliced.new Finder(group, writer);

    @Override
    public void accept(int number) {
      group.load(bounds[number], bounds[number + 1]);
      List<DatedChange> all = new ArrayList<>();
      for (int key = bounds[number]; key < bounds[number + 1]; key++) {
        List<DatedRow> stored = group.storedRows(key);
        List<DatedChange> applied = sorter.of(group.sourceRows(key));
        List<Version> versions = history.apply(stored, applied);
        all.addAll(applied);
        versions.forEach(writer::add);
        countDeletes(stored, applied, versions);
        if (ranges != null && !stored.isEmpty()) {
          ranges.add(key, versions);
        }
      }
      recorder.record(all);
      writer.finish(number);
      if (ranges != null) {
        ranges.finish(number);
      }
    }

    private void countDeletes(
        List<DatedRow> stored, List<DatedChange> applied, List<Version> versions) {
      long deletes = 0;
      for (DatedChange change : applied) {
        deletes += change.kind == ChangeKind.DELETED ? 1 : 0;
      }
      if (deletes > 0) {
        boolean isGone =
            !stored.isEmpty() && (!versions.getLast().isOpen() || versions.getLast().isMarked);
        passingDeletes.add(deletes - (isGone ? 1 : 0));
      }
    }
  }

  /** Every source row in its stream, and as Deleted the latest version of each other key. */
  public ChangeSet changes() {
    return changes;
  }

  long passingDeletes() {
    return passingDeletes.sum();
  }

  Remarks remarks() {
    return outcomes.remarks;
  }

  DatedEdits edits() {
    return edits;
  }

  /**
   * Hands over the ranges that pass from one surrogate key to another, once the edits are applied.
   *
   * @param load is asked for the keys that the database has given the new versions
   */
  public void listSpliced(Load load, Consumer<Rows> sink) {
    if (spliced == null) {
      return;
    }
    Dimension dimension = context.dimension();
    KeyGroup after = null;
    if (dimension.has(SystemColumn.SURROGATE)
        && !dimension.countsSurrogates()
        && !context.options().dryRun
        && !spliced.isEmpty()) {
      try (TableReader reader =
          load.read(dimension.schema().select(context.keys().columns()).fields(), spliced.keys())) {
        index.clearStored();
        addStored(Replay.fetch(reader, storedColumns, run));
      }
      after = newGroup();
    }
    spliced.list(edits, after, bounds, sink);
  }
}
