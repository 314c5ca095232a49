package io.tabledelta.history;

import io.tabledelta.plan.ColumnPair;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts one key's source rows in order of time, as one change for each tick. For one thread. */
final class DatedChanges {
  private final LoadContext context;
  private final List<ColumnPair> pairs;
  private final int[] keptOnNull;
  private final KeyGroup group;
  private final DatedOutcomes outcomes;
  private final Comparator<DatedRow> byTime = Comparator.comparingLong(this::time);

  DatedChanges(LoadContext context, KeyGroup group, DatedOutcomes outcomes) {
    this.context = context;
    this.pairs = context.plan().pairs();
    this.keptOnNull =
        IntStream.range(0, pairs.size()).filter(p -> pairs.get(p).keepsOnNull()).toArray();
    this.group = group;
    this.outcomes = outcomes;
  }

  /** Rejects the rows that contradict each other. Of the others in one tick, the last counts. */
  List<DatedChange> of(List<DatedRow> rows) {
    rows.removeIf(row -> row.is(DatedRow.LEFT_OUT));
    rows.sort(byTime);
    List<DatedChange> changes = new ArrayList<>(rows.size());
    for (int from = 0, to = 0; from < rows.size(); from = to) {
      boolean agree = true;
      while (++to < rows.size() && time(rows.get(to)) == time(rows.get(from))) {
        agree &= areEqual(rows.get(from), rows.get(to));
      }
      for (int i = from; i < to; i++) {
        if (agree) {
          add(rows.get(i), changes);
        } else {
          outcomes.reject(
              rows.get(i).id(),
              "another row of the key has the same time, %s (--changed-at), but other values"
                  .formatted(show(time(rows.get(i)))));
        }
      }
    }
    if (context.options().endedAt != null) {
      rejectOverlaps(changes);
    }
    if (!changes.isEmpty()) {
      changes.getLast().isLast = true;
    }
    return changes;
  }

  private long time(DatedRow row) {
    return row.start() == HistoryRules.UNDATED ? context.times().loadTime() : row.start();
  }

  private boolean areEqual(DatedRow one, DatedRow other) {
    if (one.is(DatedRow.DELETED) || other.is(DatedRow.DELETED)) {
      return one.flags() == other.flags();
    }
    return one.end() == other.end()
        && IntStream.range(0, pairs.size())
            .noneMatch(p -> pairs.get(p).role().isCompared() && group.differ(one, other, p));
  }

  private void add(DatedRow row, List<DatedChange> changes) {
    DatedChange change = new DatedChange(row, context.times().cut(time(row)), pairs.size());
    DatedChange earlier = null;
    if (!changes.isEmpty() && changes.getLast().time == change.time) {
      earlier = changes.removeLast();
      outcomes.remarks.add(Remarks.Remark.SUPERSEDED);
    }
    for (int pair : keptOnNull) {
      if (group.isNull(row, pair)) {
        change.values[pair] = earlier == null || earlier.deletes() ? null : earlier.values[pair];
      }
    }
    changes.add(change);
  }

  /** Neither of two overlapping rows can be trusted. */
  private void rejectOverlaps(List<DatedChange> changes) {
    Set<DatedChange> overlapping = new HashSet<>();
    DatedChange reach = null;
    for (DatedChange change : changes) {
      if (reach != null && !change.deletes() && change.time < reach.row.end()) {
        overlap(change, reach);
        overlap(reach, change);
        overlapping.addAll(List.of(change, reach));
      }
      if (!change.deletes() && (reach == null || change.row.end() > reach.row.end())) {
        reach = change;
      }
    }
    changes.removeAll(overlapping);
  }

  private void overlap(DatedChange change, DatedChange other) {
    outcomes.reject(
        change.row.id(),
        "its range (--ended-at) overlaps that of the key's row which starts at "
            + show(other.time));
  }

  private String show(long time) {
    return context.history().timeline().show(time);
  }
}
