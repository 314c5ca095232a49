package io.tabledelta.change;

import io.tabledelta.bind.Binding;
import io.tabledelta.column.Batch;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Role;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.scan.SharedBatches;
import io.tabledelta.spi.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/**
 * Two tables compared: every row has its stream, and can be read again beside its partner. It never
 * changes, but borrows its cells, so it is valid only while the run and both readers are open.
 */
public final class ChangeSet {
  /** Few enough that old rows which lie far apart stay in the cache, and their pages in the TLB. */
  public static final int PAIRS_AT_ONCE = 256;

  final MatchedRows matched;
  final RowMarks streams;
  final List<ColumnTally> columns;

  /** Why new rows were rejected, by their ids, unless it was for sharing a key. */
  final Map<Integer, String> reasons;

  private final Run run;

  /**
   * Takes the {@linkplain RowMarks#of marks of the streams}, and a tally for each compared pair.
   */
  public ChangeSet(
      MatchedRows matched,
      RowMarks streams,
      List<ColumnTally> columns,
      Map<Integer, String> reasons,
      Run run) {
    this.matched = matched;
    this.streams = streams;
    this.columns = columns;
    this.reasons = reasons;
    this.run = run;
  }

  /**
   * The change set of two whole tables, where this is that of the batches that they do not share.
   */
  public ChangeSet withUnchanged(Binding binding, SharedBatches shared) {
    SplicedRows older = new SplicedRows(binding.older(), shared.older, matched.older());
    SplicedRows newer = new SplicedRows(binding.newer(), shared.newer, matched.newer());
    IntUnaryOperator partners =
        id ->
            newer.comparedId(id) == TableRows.NONE
                ? SplicedRows.moved(id, shared.newer.partners())
                : older.idOfCompared(matched.partners().applyAsInt(newer.comparedId(id)));
    Verdicts verdicts = matched.verdicts().movedTo(newer.positions, shared.newer.batches().size());
    return new ChangeSet(
        new MatchedRows(binding, older, newer, partners, verdicts),
        streams.splice(older, newer),
        columns,
        Map.of(),
        run);
  }

  public Binding binding() {
    return matched.binding();
  }

  public MatchedRows matched() {
    return matched;
  }

  public long count(ChangeKind kind) {
    return streams.count(RowMarks.of(kind));
  }

  /** The rows of some streams, in input order. */
  public List<RowRange> ranges(Set<ChangeKind> kinds) {
    return streams.ranges(kinds.stream().mapToInt(RowMarks::of).sum(), Batch.MAX_ROWS);
  }

  /** The stream of each row of a batch, as a {@linkplain RowMarks#of mark}. Not to be altered. */
  public Marks streams(boolean isOld, int batch) {
    return streams.batch(isOld, batch);
  }

  /** Blank marks, for a choice of rows that is not that of the streams. */
  public RowMarks newMarks() {
    return new RowMarks(matched.older(), matched.newer(), run.allocator());
  }

  /** A cursor for one thread. */
  public ChangeCursor cursor() {
    return new ChangeCursor(this, run.allocator());
  }

  /**
   * Loads each range into some thread's cursor, and then runs the step that was made for that
   * cursor. If steps fail, the failure of the earliest range is thrown.
   */
  public void visit(List<RowRange> ranges, Function<ChangeCursor, Runnable> visitors) {
    run.workers()
        .forEachInRanges(
            ranges.size(),
            () -> {
              ChangeCursor cursor = cursor();
              Runnable visitor = visitors.apply(cursor);
              return range -> {
                cursor.load(ranges.get(range));
                visitor.run();
              };
            });
  }

  /** What the differences suggest about the options, as sentences. */
  public List<String> hints() {
    List<String> hints = new ArrayList<>();
    columns.forEach(column -> column.hint().ifPresent(hints::add));
    hints.addAll(new KeyHints(this).find());
    return hints;
  }

  /** Fails if either table may have changed since it was scanned. */
  public void verifyUnchanged() {
    matched.older().input.reader().verifyUnchanged();
    matched.newer().input.reader().verifyUnchanged();
  }

  public Summary summary(Settings settings, Instant time) {
    Plan plan = binding().plan();
    Map<ChangeKind, Long> counts = new EnumMap<>(ChangeKind.class);
    Arrays.stream(ChangeKind.values()).forEach(kind -> counts.put(kind, count(kind)));
    return new Summary(
        new Summary.Input(binding().older().name(), matched.older().rows),
        new Summary.Input(binding().newer().name(), matched.newer().rows),
        plan.keyless() ? List.of() : plan.keys().stream().map(ColumnPair::name).toList(),
        Collections.unmodifiableMap(counts),
        columns.stream().map(ColumnTally::summary).toList(),
        plan.onlyInOld(),
        plan.onlyInNew(),
        typeChanges(),
        run.warnings(),
        null,
        settings.given,
        time);
  }

  private List<Summary.TypeChange> typeChanges() {
    List<Summary.TypeChange> changes = new ArrayList<>();
    for (ColumnPair pair : binding().plan().pairs()) {
      ColumnType older = binding().older().schema().field(pair.oldColumn()).type();
      ColumnType newer = binding().newer().schema().field(pair.newColumn()).type();
      if ((pair.role() == Role.KEY || pair.role().isCompared())
          && older.kind() != Kind.UNTYPED
          && newer.kind() != Kind.UNTYPED
          && !older.equals(newer)) {
        changes.add(new Summary.TypeChange(pair.name(), older, newer));
      }
    }
    return List.copyOf(changes);
  }
}
