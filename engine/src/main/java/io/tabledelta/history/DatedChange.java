package io.tabledelta.history;

import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the source says of one key at one time, and what came of it. */
final class DatedChange {
  final DatedRow row;

  /** For each pair of the plan, the row with its value; null where a NULL keeps the one before. */
  final @Nullable DatedRow[] values;

  /** On a tick of the table's clock. */
  long time;

  /** Whether the source has nothing later for the key. */
  boolean isLast;

  /** Its stream; null for none. */
  @Nullable ChangeKind kind;

  /** The version that it was compared with, as that then was: its last row, and its values. */
  @Nullable DatedRow partner;

  DatedRow[] compared = {};
  Verdict[] verdicts = {};

  /** The version that it was written to in place. */
  @Nullable Version overwritten;

  DatedChange(DatedRow row, long time, int pairs) {
    this.row = row;
    this.time = time;
    this.values = new DatedRow[pairs];
    Arrays.fill(values, row);
  }

  boolean deletes() {
    return row.is(DatedRow.DELETED);
  }

  boolean isDated() {
    return row.start() != HistoryRules.UNDATED;
  }

  boolean isChanged(int pair) {
    return pair < verdicts.length && verdicts[pair] == Verdict.CHANGED;
  }
}
