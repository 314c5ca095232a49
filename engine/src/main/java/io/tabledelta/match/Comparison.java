package io.tabledelta.match;

import io.tabledelta.bind.Binding;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Settings;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;

/**
 * What to compare, and how.
 *
 * @param oldColumns columns to scan besides those of the plan, because they will be read later
 * @param readsUnchanged whether Unchanged rows may be read later too
 */
public record Comparison(
    Binding binding,
    Settings settings,
    int[] oldColumns,
    int[] newColumns,
    boolean readsUnchanged) {
  /** Matches the rows by key, and compares the pairs. */
  public ChangeSet run(Run run) {
    Hashers hashers = new Hashers(this, run.allocator());
    Matched matched = new Matcher(this, hashers, run).match();
    new DuplicateResolver(this, matched.older(), matched.newer(), run)
        .resolve(matched.collisions());
    return new ComparePhase(this, matched, run).compare(hashers);
  }

  Plan plan() {
    return binding.plan();
  }

  Input older() {
    return binding.older();
  }

  Input newer() {
    return binding.newer();
  }

  int[] scannedColumns(boolean isOld) {
    return isOld
        ? Schema.union(Plan.oldColumns(plan().pairs()), oldColumns)
        : Schema.union(
            Plan.newColumns(plan().pairs()), newColumns, new int[] {plan().latestColumn()});
  }

  boolean readsRowsAgain() {
    return oldColumns.length + newColumns.length > 0;
  }
}
