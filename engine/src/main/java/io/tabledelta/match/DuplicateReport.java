package io.tabledelta.match;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.Duplicates;
import io.tabledelta.value.Texts;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Counts one side's duplicate keys, and keeps the first few for the error. */
final class DuplicateReport {
  private static final int EXAMPLES = 3;

  private final Side side;
  private final boolean isOld;
  private final TreeMap<Integer, int[]> first = new TreeMap<>();
  private long keys;

  DuplicateReport(Side side, boolean isOld) {
    this.side = side;
    this.isOld = isOld;
  }

  /** Takes the rows of one key, in input order. */
  synchronized void add(int[] ids) {
    keys++;
    first.put(ids[0], ids);
    if (first.size() > EXAMPLES) {
      first.pollLastEntry();
    }
  }

  synchronized void throwIfAny(Duplicates policy, Supplier<Pairs> workspaces) {
    if (keys == 0) {
      return;
    }
    StringBuilder message = new StringBuilder(side.input.name());
    message.append(" has ").append(Texts.count(keys, "duplicate key")).append(":\n");
    try (Pairs pairs = workspaces.get()) {
      for (int[] ids : first.values()) {
        pairs.clear(false);
        pairs.add(isOld ? ids[0] : Side.NONE, isOld ? Side.NONE : ids[0], null);
        message
            .append("  ")
            .append(pairs.describeKey(0))
            .append(" in ")
            .append(places(ids))
            .append('\n');
      }
    }
    throw new TableDeltaException(message.append(remedy(policy)).toString());
  }

  private String places(int[] ids) {
    String shown =
        Arrays.stream(ids).limit(EXAMPLES).mapToObj(side::locate).collect(Collectors.joining(", "));
    return ids.length > EXAMPLES
        ? shown + " and " + Texts.count(ids.length - EXAMPLES, "more row")
        : shown;
  }

  private String remedy(Duplicates policy) {
    if (!isOld && policy instanceof Duplicates.Latest(String column)) {
      return "These rows differ but tie on \""
          + column
          + "\". Correct them, or name a column that breaks the tie.";
    }
    return "Add a column to --key, correct the rows, or use "
        + (isOld ? "" : "--duplicates latest:COLUMN or ")
        + "--duplicates pair (diff only).";
  }
}
