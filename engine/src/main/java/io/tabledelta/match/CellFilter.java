package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Undecoded;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Plan;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Filters by the cells themselves, undecoded where the batches can compare them so. It is exact
 * and, for tables in one order, quicker than hashing them.
 */
final class CellFilter implements UnchangedFilter {
  /** Few enough that both sides' cells stay in the cache. */
  private static final int CELLS_AT_ONCE = 1536;

  private final Side older;
  private final Side newer;
  private final Forms oldForms;
  private final Forms newForms;
  private final Runs runs = new Runs();
  private final boolean[] unlike = new boolean[Batch.MAX_ROWS];
  private final int[] rows = new int[CELLS_AT_ONCE];
  private final int[] partners = new int[CELLS_AT_ONCE];
  private final int[] scratch = new int[CELLS_AT_ONCE];
  private int resting;

  CellFilter(Side older, Side newer, Plan plan, Allocator allocator) {
    this.older = older;
    this.newer = newer;
    this.oldForms = new Forms(plan.keysAndCompared(), older.input, newer.input, true, allocator);
    this.newForms = new Forms(plan.keysAndCompared(), older.input, newer.input, false, allocator);
  }

  @Override
  public void apply(int position) {
    Part part = newer.parts[position];
    if (resting > 0 && !startsAsItsPartner(part)) {
      resting--;
      return;
    }
    runs.of(part);
    Arrays.fill(unlike, 0, part.size, false);
    int[] undecided =
        IntStream.range(0, newForms.size()).filter(pair -> !compareStored(part, pair)).toArray();
    if (undecided.length > 0) {
      compareDecoded(part, undecided, 0, Integer.MAX_VALUE);
    }
    resting = 2 * markIdentical(part) < runs.rows ? REST : 0;
  }

  /**
   * What share of some pairs differ: those between so many new parts, from the {@code first} on,
   * and as many old ones. Even if they are shuffled, they lie in few pages.
   */
  double sample(int first, int parts) {
    int[] pairs = IntStream.range(0, newForms.size()).toArray();
    int leastId = Side.NONE;
    int compared = 0;
    int different = 0;
    for (Part part :
        Arrays.copyOfRange(newer.parts, first, Math.min(first + parts, newer.parts.length))) {
      int paired = part.links.next(0, Link.PAIRED);
      if (paired < part.size) {
        leastId = leastId == Side.NONE ? part.partner(paired) : leastId;
        Arrays.fill(unlike, false);
        compared += compareDecoded(part, pairs, leastId, leastId + (long) parts * Batch.MAX_ROWS);
        for (boolean differs : unlike) {
          different += differs ? 1 : 0;
        }
      }
    }
    return (double) different / Math.max(compared, 1);
  }

  /** Whether the part seems to be stored only once, for both sides, and so costs nothing. */
  private boolean startsAsItsPartner(Part part) {
    int partner = part.size == 0 || newForms.size() == 0 ? Side.NONE : part.partner(0);
    if (partner == Side.NONE) {
      return false;
    }
    Undecoded ours = part.batch.undecoded(newForms.column(0));
    Undecoded theirs = older.parts[Side.batchOf(partner)].batch.undecoded(oldForms.column(0));
    return ours != null && theirs != null && ours.isSame(0, theirs, Side.rowOf(partner), 1);
  }

  private boolean compareStored(Part part, int pair) {
    Undecoded ours =
        newForms.isAlike(pair) && runs.areLong()
            ? part.batch.undecoded(newForms.column(pair))
            : null;
    Undecoded theirs = null;
    for (int run = 0, oldPart = Side.NONE; ours != null && run < runs.count; run++) {
      int partner = runs.firstPartners[run];
      if (Side.batchOf(partner) != oldPart) {
        oldPart = Side.batchOf(partner);
        theirs = older.parts[oldPart].batch.undecoded(oldForms.column(pair));
      }
      if (theirs == null
          || !ours.markUnlike(
              runs.firstRows[run], theirs, Side.rowOf(partner), runs.lengths[run], unlike)) {
        return false;
      }
    }
    return ours != null;
  }

  /** Compares the rows whose partners have ids in a range, and returns how many those are. */
  private int compareDecoded(Part part, int[] pairs, int leastId, long greatestId) {
    int compared = 0;
    int atOnce = Math.max(CELLS_AT_ONCE / pairs.length, 32);
    for (int from = 0; from < part.size; from += atOnce) {
      int count = select(part, from, Math.min(from + atOnce, part.size), leastId, greatestId);
      compared += count;
      oldForms.read(pairs, (columns, into) -> older.read(columns, partners, count, scratch, into));
      newForms.read(pairs, (columns, into) -> part.batch.read(columns, rows, 0, count, into));
      for (int pair : pairs) {
        int different = oldForms.get(pair).findDifferent(newForms.get(pair), scratch);
        for (int i = 0; i < different; i++) {
          unlike[rows[scratch[i]]] = true;
        }
      }
    }
    return compared;
  }

  private int select(Part part, int from, int to, int leastId, long greatestId) {
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[count] = row;
      partners[count] = part.partner(row);
      count += partners[count] >= leastId && partners[count] <= greatestId ? 1 : 0;
    }
    return count;
  }

  private int markIdentical(Part part) {
    int count = 0;
    for (int row = 0; row < part.size; row++) {
      if (!unlike[row] && part.links.get(row) == Link.PAIRED) {
        part.links.set(row, Link.IDENTICAL);
        count++;
      }
    }
    return count;
  }
}
