package io.tabledelta.match;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.Rules;
import io.tabledelta.change.Selection;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.LongList;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Duplicates;
import io.tabledelta.plan.Plan;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Matches the rows of collision groups again, by the values of their keys, and deals with
 * duplicates.
 */
final class DuplicateResolver {
  private final Comparison comparison;
  private final Side older;
  private final Side newer;
  private final Plan plan;
  private final boolean rejects;
  private final Binding binding;
  private final Run run;
  private final DuplicateReport oldReport;
  private final DuplicateReport newReport;
  private final LongAdder superseded = new LongAdder();

  DuplicateResolver(Comparison comparison, Side older, Side newer, Run run) {
    this.comparison = comparison;
    this.older = older;
    this.newer = newer;
    this.binding = comparison.binding();
    this.plan = binding.plan();
    this.rejects = comparison.settings().rejectBadRows;
    this.run = run;
    this.oldReport = new DuplicateReport(older, true);
    this.newReport = new DuplicateReport(newer, false);
  }

  void resolve(List<CollisionGroups.Bucket> buckets) {
    run.workers()
        .forEach(
            buckets.size(),
            () -> {
              Worker worker = new Worker();
              return bucket -> worker.resolve(buckets.get(bucket));
            });
    oldReport.throwIfAny(plan, run.allocator());
    newReport.throwIfAny(plan, run.allocator());
    newer.fillRows();
    if (superseded.sum() > 0) {
      run.warn(
          "%s of %s gave way to a later row with the same key."
              .formatted(Texts.count(superseded.sum(), "row"), newer.input.name()));
    }
  }

  private void pairInOrder(Ids oldIds, Ids newIds) {
    for (int i = 0, count = Math.min(oldIds.size(), newIds.size()); i < count; i++) {
      older.setLink(oldIds.get(i), Link.PAIRED);
      newer.setPartner(newIds.get(i), oldIds.get(i), Link.PAIRED);
    }
  }

  private final class Worker {
    private final Allocator allocator = run.allocator();
    private final Selection oldRows = new Selection(older, allocator);
    private final Selection newRows = new Selection(newer, allocator);
    private final Rules keys = binding.newRules(plan.keys(), allocator);
    private final SortedRows oldByKey = new SortedRows(oldRows, allocator);
    private final SortedRows newByKey = new SortedRows(newRows, allocator);
    private final SortedRows newByValue = new SortedRows(newRows, allocator);
    private final LongList withValue = new LongList(allocator);
    private final LongList greatest = new LongList(allocator);
    private final @Nullable Latest latest =
        plan.duplicates() instanceof Duplicates.Latest ? new Latest(newRows, binding) : null;

    private final @Nullable ValuePairing pairing =
        plan.duplicates() instanceof Duplicates.Pair
            ? new ValuePairing(
                comparison, oldRows, newRows, DuplicateResolver.this::pairInOrder, run)
            : null;

    void resolve(CollisionGroups.Bucket bucket) {
      try (LongList oldIds = bucket.older();
          LongList newIds = bucket.newer()) {
        Ids.of(oldIds).forEach(id -> older.setLink(id, Link.ALONE));
        Ids.of(newIds).forEach(id -> newer.setPartner(id, Side.NONE, Link.ALONE));
        oldByKey.sort(Ids.of(oldIds), SortedRows.common(keys, true));
        newByKey.sort(Ids.of(newIds), SortedRows.common(keys, false));
      }
      oldByKey.forEachValue(newByKey, this::resolveKey);
    }

    private void resolveKey(Ids oldIds, Ids newIds) {
      if (pairing != null) {
        pairing.pair(oldIds, newIds);
      } else if (oldIds.size() > 1) {
        oldReport.add(oldIds);
      } else if (newIds.size() <= 1) {
        pairInOrder(oldIds, newIds);
      } else if (latest != null) {
        keepLatest(oldIds, newIds, latest);
      } else {
        refuse(oldIds, newIds);
      }
    }

    private void keepLatest(Ids oldIds, Ids newIds, Latest latest) {
      Ids tied = latest.greatest(newIds, greatest);
      if (differ(tied, Plan.newColumns(plan.pairs()))) {
        refuse(oldIds, rejects ? newIds : tied);
        return;
      }
      int kept = tied.get(0);
      if (plan.keepsOnNull() && !findDonors(kept, newIds, latest)) {
        refuse(oldIds, newIds);
        return;
      }
      newIds.forEach(id -> newer.setLink(id, Link.SUPERSEDED));
      newer.setLink(kept, Link.ALONE);
      pairInOrder(oldIds, new Ids(1, _ -> kept));
      superseded.add(newIds.size() - 1);
    }

    private boolean differ(Ids ids, int... columns) {
      return ids.size() > 1 && !newByValue.sort(ids, rows -> rows.read(columns)).isAllOneValue();
    }

    /**
     * Gives each NULL that keeps a value the latest one. False if different values tie for that.
     */
    private boolean findDonors(int kept, Ids ids, Latest latest) {
      Map<Integer, Integer> donors = new HashMap<>();
      for (ColumnPair pair : plan.pairs()) {
        Ids present = pair.keepsOnNull() ? withValue(ids, pair.newColumn()) : ids.slice(0, 0);
        if (present.size() > 0) {
          Ids tied = latest.greatest(present, greatest);
          if (differ(tied, pair.newColumn())) {
            return false;
          }
          donors.put(pair.newColumn(), tied.get(0));
        }
      }
      donors.values().removeIf(donor -> donor == kept);
      if (!donors.isEmpty()) {
        newer.setDonors(kept, donors);
      }
      return true;
    }

    private Ids withValue(Ids ids, int column) {
      withValue.clear();
      for (int from = 0; from < ids.size(); from += Batch.MAX_ROWS) {
        newRows.clear();
        ids.slice(from, Math.min(ids.size(), from + Batch.MAX_ROWS)).forEach(newRows::add);
        Cells cells = newRows.read(column)[0];
        for (int row = 0; row < newRows.size; row++) {
          if (!cells.isNull(row)) {
            withValue.add(newRows.ids[row]);
          }
        }
      }
      return Ids.of(withValue);
    }

    private void refuse(Ids oldIds, Ids newIds) {
      if (rejects) {
        oldIds.forEach(id -> older.setLink(id, Link.PAIRED));
        newIds.forEach(id -> newer.setLink(id, Link.DUPLICATE));
      } else {
        newReport.add(newIds);
      }
    }
  }
}
