package io.tabledelta.keymap.match;

import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.bind.Keys;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.keymap.file.Entry;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.versions.Auditor;
import io.tabledelta.versions.Counter;
import io.tabledelta.versions.History;
import io.tabledelta.versions.Lineage;
import io.tabledelta.versions.Lineage.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Turns the versions of each key into an entry, a batch of keys at a time. For one thread. */
final class EntryBuilder implements Lineage.Visitor {
  /**
   * @param isDated whether versions can be found by time
   * @param hasOpenEnd whether the user has said which end is open
   */
  record Rules(ColumnType surrogate, boolean isDated, long now, boolean hasOpenEnd) {}

  /** Has the keys of the latest batch. */
  final KeyEncoder encoder;

  private final Auditor auditor;
  private final History history;
  private final Dimension dimension;
  private final Keys keys;
  private final int[] keyColumns;
  private final Rules rules;
  private final boolean storesSurrogatesAlike;
  private final BiConsumer<EntryBuilder, Batch> collector;
  private final Allocator allocator;
  private final Rows waitingKeys;
  private final Cells waitingEntries;
  private final Cells surrogates;
  private long versionCount;

  /** The collector is given each batch, with a column of keys and one of entries, in order. */
  EntryBuilder(
      Auditor auditor,
      Keys keys,
      Rules rules,
      BiConsumer<EntryBuilder, Batch> collector,
      Allocator allocator) {
    this.encoder = keys.encoder();
    this.auditor = auditor;
    this.history = auditor.history();
    this.dimension = history.dimension();
    this.keys = keys;
    this.keyColumns = keys.columns();
    this.rules = rules;
    this.storesSurrogatesAlike =
        rules.surrogate().equals(dimension.schema().field(dimension.identifier()).type());
    this.collector = collector;
    this.allocator = allocator;
    this.waitingKeys = Rows.empty(dimension.schema(), allocator);
    this.waitingEntries = new Cells(ColumnType.BINARY, allocator);
    this.surrogates = new Cells(rules.surrogate(), allocator);
  }

  @Override
  public void visit(List<Version> all) {
    // Special members that share a key, often NULL, are known by their surrogate keys alone.
    if (all.size() > 1 && auditor.areSpecial(all)) {
      return;
    }
    for (int column : keyColumns) {
      auditor.lineage().read(all.getFirst(), column, waitingKeys.column(column));
    }
    requireNoFutureEnd(all.getLast());
    List<Version> current = auditor.current(all);
    List<Version> versions = withRanges(rules.isDated() ? all : current);
    long[] starts = new long[versions.size()];
    long[] ends = new long[versions.size()];
    surrogates.clear();
    for (int i = 0; i < starts.length; i++) {
      Version version = versions.get(i);
      starts[i] = i == 0 || dimension.has(SystemColumn.START) ? version.start() : ends[i - 1];
      ends[i] = i + 1 < starts.length ? end(version, versions.get(i + 1)) : version.end();
      addSurrogate(version);
    }
    Entry.add(
        starts,
        ends,
        surrogates,
        current.isEmpty() ? Entry.NONE : versions.indexOf(current.getFirst()),
        waitingEntries);
    versionCount += starts.length;
  }

  private static List<Version> withRanges(List<Version> all) {
    List<Version> versions = new ArrayList<>(all.size());
    for (Version version : all) {
      if (version.end() > version.start()) {
        versions.add(version);
      }
    }
    return versions;
  }

  /**
   * A version that does not say when it ended, or says it to within a tick, lasts until the next.
   */
  private long end(Version version, Version next) {
    boolean adjoins =
        !dimension.has(SystemColumn.END)
            || Math.abs(next.start() - version.end()) <= auditor.slack();
    return dimension.has(SystemColumn.START) && adjoins ? next.start() : version.end();
  }

  /** Such an end may be the table's way to say "open", and its key would have no current row. */
  private void requireNoFutureEnd(Version last) {
    long end = last.end() - history.closedTick();
    if (!last.isOpen()
        && end > rules.now()
        && dimension.has(SystemColumn.END)
        && !dimension.has(SystemColumn.CURRENT)
        && !rules.hasOpenEnd()
        && !auditor.isSpecial(last)) {
      throw refusal(
          waitingEntries.size(),
          "its last row ends in the future, at %s. If that row is current, name its end with --open-end; if not, say --open-end NULL."
              .formatted(history.timeline().show(end)));
    }
  }

  private void addSurrogate(Version version) {
    if (storesSurrogatesAlike) {
      auditor.lineage().read(version, dimension.identifier(), surrogates);
    } else if (version.surrogate() == Counter.NO_NUMBER) {
      surrogates.addNull();
    } else {
      surrogates.addWord(version.surrogate());
    }
    if (surrogates.isNull(surrogates.size() - 1)) {
      throw refusal(
          waitingEntries.size(),
          "row %d has no surrogate key. Fill it in, or name another column with --surrogate."
              .formatted(version.position() + 1));
    }
  }

  @Override
  public Runnable finish() {
    if (waitingEntries.size() == 0) {
      return () -> {};
    }
    encoder.encode(true, waitingKeys::column);
    Batch batch =
        new StoredBatch(
            new Cells[] {encoder.encoded(), waitingEntries}, waitingEntries.size(), allocator);
    return () -> {
      collector.accept(this, batch);
      waitingKeys.clear();
      waitingEntries.clear();
      versionCount = 0;
    };
  }

  /** How many versions the latest batch has. */
  long versionCount() {
    return versionCount;
  }

  TableDeltaException refusal(int waitingRow, String fault) {
    return new TableDeltaException(
        "%s, key %s: %s"
            .formatted(dimension.table(), keys.describe(waitingKeys::column, waitingRow), fault));
  }
}
