package io.tabledelta.match;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Names;
import io.tabledelta.match.CrowdSorter.Member;
import io.tabledelta.plan.Duplicates;
import io.tabledelta.plan.Plan;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Matches the rows of crowds again, by the values of their keys, and deals with duplicates. */
final class DuplicateResolver {
  private static final int MEMBERS_PER_TASK = 2048;

  private final Side older;
  private final Side newer;
  private final Plan plan;
  private final boolean rejects;
  private final Supplier<Pairs> workspaces;
  private final Run run;
  private final DuplicateReport oldReport;
  private final DuplicateReport newReport;
  private final LongAdder superseded = new LongAdder();

  DuplicateResolver(
      Side older, Side newer, Plan plan, boolean rejects, Supplier<Pairs> workspaces, Run run) {
    this.older = older;
    this.newer = newer;
    this.plan = plan;
    this.rejects = rejects;
    this.workspaces = workspaces;
    this.run = run;
    this.oldReport = new DuplicateReport(older, true);
    this.newReport = new DuplicateReport(newer, false);
  }

  void resolve(Crowds crowds) {
    long[] bounds = bounds(crowds);
    run.workers()
        .forEach(
            bounds.length - 1,
            () -> {
              Worker worker = new Worker();
              return task ->
                  worker.resolve(
                      ids(crowds.oldMembers, bounds[task], bounds[task + 1]),
                      ids(crowds.newMembers, bounds[task], bounds[task + 1]));
            });
    oldReport.throwIfAny(plan.duplicates(), workspaces);
    newReport.throwIfAny(plan.duplicates(), workspaces);
    if (superseded.sum() > 0) {
      run.warn(
          "%s of %s gave way to a later row with the same key."
              .formatted(Texts.count(superseded.sum(), "row"), newer.input.name()));
    }
  }

  /** Values of members that cut them into tasks, each of whole crowds. */
  private static long[] bounds(Crowds crowds) {
    List<Long> bounds = new ArrayList<>(List.of(Long.MAX_VALUE));
    for (long[] members : List.of(crowds.oldMembers, crowds.newMembers)) {
      for (int i = 0; i < members.length; i += MEMBERS_PER_TASK) {
        bounds.add(members[i] >> 32 << 32);
      }
    }
    return bounds.stream().mapToLong(Long::longValue).sorted().distinct().toArray();
  }

  private static int[] ids(long[] members, long from, long to) {
    return Arrays.stream(members, position(members, from), position(members, to))
        .mapToInt(member -> (int) member)
        .toArray();
  }

  private static int position(long[] members, long value) {
    int found = Arrays.binarySearch(members, value);
    return found < 0 ? -found - 1 : found;
  }

  /** Walks two sorted lists, and hands over each value's members on both sides. */
  private static void forEachValue(
      List<Member> left, List<Member> right, BiConsumer<int[], int[]> action) {
    for (int i = 0, j = 0; i < left.size() || j < right.size(); ) {
      boolean leftFirst =
          j == right.size() || (i < left.size() && left.get(i).compareValues(right.get(j)) <= 0);
      Member least = leftFirst ? left.get(i) : right.get(j);
      int[] leftIds = takeEqual(left, i, least);
      int[] rightIds = takeEqual(right, j, least);
      action.accept(leftIds, rightIds);
      i += leftIds.length;
      j += rightIds.length;
    }
  }

  private static int[] takeEqual(List<Member> members, int from, Member value) {
    int to = from;
    while (to < members.size() && members.get(to).compareValues(value) == 0) {
      to++;
    }
    int[] ids = new int[to - from];
    Arrays.setAll(ids, i -> members.get(from + i).id());
    return ids;
  }

  private final class Worker {
    private final Pairs pairs = workspaces.get();

    /** The compared columns by name, so that their order in a table cannot change who is paired. */
    private final Rules values =
        new Rules(
            plan.compared().stream()
                .sorted(Comparator.comparing(pair -> Names.fold(pair.name())))
                .toList(),
            older.input,
            newer.input,
            run.allocator());

    private final CrowdSorter sorter = new CrowdSorter(run.allocator());
    private final Latest latest =
        new Latest(pairs.newer, plan.latestColumn(), plan.keys().getFirst().leniency().zone());

    void resolve(int[] oldIds, int[] newIds) {
      IntStream.of(oldIds).forEach(id -> older.setLink(id, Link.ALONE));
      IntStream.of(newIds).forEach(id -> newer.setPartner(id, Side.NONE, Link.ALONE));
      sorter.reset();
      forEachValue(
          sort(oldIds, true, pairs.keyRules()),
          sort(newIds, false, pairs.keyRules()),
          this::resolveKey);
    }

    private List<Member> sort(int[] ids, boolean isOld, Rules rules) {
      return sorter.sort(
          isOld ? pairs.older : pairs.newer,
          ids,
          selection -> {
            Cells[] cells = selection.read(rules.columns(isOld));
            Arrays.setAll(cells, pair -> rules.common(pair, isOld, cells[pair]));
            return cells;
          });
    }

    private void resolveKey(int[] oldIds, int[] newIds) {
      if (plan.duplicates() instanceof Duplicates.Pair) {
        pairByValues(oldIds, newIds);
      } else if (oldIds.length > 1) {
        oldReport.add(oldIds);
      } else if (newIds.length <= 1) {
        pairInOrder(oldIds, newIds);
      } else if (plan.duplicates() instanceof Duplicates.Latest) {
        keepLatest(oldIds, newIds);
      } else {
        refuse(oldIds, newIds);
      }
    }

    private void pairByValues(int[] oldIds, int[] newIds) {

      if (values.size() == 0 || oldIds.length == 0 || newIds.length == 0) {
        pairInOrder(oldIds, newIds);
        return;
      }
      IntStream.Builder oldRest = IntStream.builder();
      IntStream.Builder newRest = IntStream.builder();
      forEachValue(
          sort(oldIds, true, values),
          sort(newIds, false, values),
          (left, right) -> {
            int paired = pairInOrder(left, right);
            Arrays.stream(left, paired, left.length).forEach(oldRest);
            Arrays.stream(right, paired, right.length).forEach(newRest);
          });
      pairInOrder(oldRest.build().toArray(), newRest.build().toArray());
    }

    private int pairInOrder(int[] oldIds, int[] newIds) {
      int count = Math.min(oldIds.length, newIds.length);
      for (int i = 0; i < count; i++) {
        older.setLink(oldIds[i], Link.PAIRED);
        newer.setPartner(newIds[i], oldIds[i], Link.PAIRED);
      }
      return count;
    }

    private void keepLatest(int[] oldIds, int[] newIds) {
      int[] tied = latest.greatest(newIds);
      List<Member> rows =
          tied.length == 1
              ? List.of()
              : sorter.sort(pairs.newer, tied, all -> all.read(Plan.newColumns(plan.pairs())));
      if (!rows.isEmpty() && rows.getFirst().compareValues(rows.getLast()) != 0) {
        refuse(oldIds, rejects ? newIds : tied);
        return;
      }
      IntStream.of(newIds).forEach(id -> newer.setLink(id, Link.SUPERSEDED));
      newer.setLink(tied[0], Link.ALONE);
      pairInOrder(oldIds, new int[] {tied[0]});
      superseded.add(newIds.length - 1);
    }

    private void refuse(int[] oldIds, int[] newIds) {
      if (rejects) {
        IntStream.of(oldIds).forEach(id -> older.setLink(id, Link.PAIRED));
        IntStream.of(newIds).forEach(id -> newer.setLink(id, Link.DUPLICATE));
      } else {
        newReport.add(newIds);
      }
    }
  }
}
