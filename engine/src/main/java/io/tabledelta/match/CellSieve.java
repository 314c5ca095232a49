package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Undecoded;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Plan;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Sifts by the cells themselves, undecoded where the batches can compare them so. It is exact and,
 * for tables in one order, quicker than hashing them.
 */
final class CellSieve implements Sieve {
  /** Few enough that both sides' cells stay in the cache. */
  private static final int CELLS_AT_ONCE = 4096;

  /** Where most rows differ, sifting only reads them twice. So many parts then go unsifted. */
  private static final int REST = 15;

  private final Selection older;
  private final Selection newer;
  private final Rules rules;
  private final boolean[] storedAlike;
  private final Runs runs = new Runs();
  private final boolean[] unlike = new boolean[Batch.MAX_ROWS];
  private final int[] different = new int[Batch.MAX_ROWS];
  private int resting;

  CellSieve(Side oldSide, Side newSide, Plan plan, Allocator allocator) {
    this.older = new Selection(oldSide, allocator);
    this.newer = new Selection(newSide, allocator);
    this.rules = new Rules(plan.keysAndCompared(), oldSide.input, newSide.input, allocator);
    this.storedAlike = new boolean[rules.size()];
    for (int pair = 0; pair < storedAlike.length; pair++) {
      ColumnType type = oldSide.input.schema().field(rules.columns(true)[pair]).type();
      storedAlike[pair] =
          type.kind() != Kind.UNTYPED
              && type.equals(newSide.input.schema().field(rules.columns(false)[pair]).type());
    }
  }

  @Override
  public void sift(int position) {
    if (resting > 0) {
      resting--;
      return;
    }
    Part part = newer.side.parts[position];
    runs.of(part);
    Arrays.fill(unlike, 0, part.size, false);
    int[] undecided =
        IntStream.range(0, rules.size()).filter(pair -> !compareStored(part, pair)).toArray();
    if (undecided.length > 0) {
      compareDecoded(position, undecided);
    }
    resting = 2 * markIdentical(part) < runs.rows ? REST : 0;
  }

  private boolean compareStored(Part part, int pair) {
    Undecoded ours =
        storedAlike[pair] && runs.areLong()
            ? part.batch.undecoded(rules.columns(false)[pair])
            : null;
    Undecoded theirs = null;
    for (int run = 0, oldPart = Side.NONE; ours != null && run < runs.count; run++) {
      int partner = runs.firstPartners[run];
      if (Side.partOf(partner) != oldPart) {
        oldPart = Side.partOf(partner);
        theirs = older.side.parts[oldPart].batch.undecoded(rules.columns(true)[pair]);
      }
      if (theirs == null
          || !ours.markUnlike(
              runs.firstRows[run], theirs, Side.rowOf(partner), runs.lengths[run], unlike)) {
        return false;
      }
    }
    return ours != null;
  }

  private void compareDecoded(int position, int[] pairs) {
    int[] oldColumns = Arrays.stream(pairs).map(pair -> rules.columns(true)[pair]).toArray();
    int[] newColumns = Arrays.stream(pairs).map(pair -> rules.columns(false)[pair]).toArray();
    int atOnce = Math.max(CELLS_AT_ONCE / pairs.length, 32);
    Part part = newer.side.parts[position];
    for (int from = 0; from < part.size; from += atOnce) {
      select(part, position, from, Math.min(from + atOnce, part.size));
      Cells[] left = older.read(oldColumns);
      Cells[] right = newer.read(newColumns);
      for (int i = 0; i < pairs.length; i++) {
        int count =
            common(pairs[i], true, left[i])
                .findDifferent(common(pairs[i], false, right[i]), different);
        for (int found = 0; found < count; found++) {
          unlike[Side.rowOf(newer.ids[different[found]])] = true;
        }
      }
    }
  }

  private void select(Part part, int position, int from, int to) {
    older.clear();
    newer.clear();
    for (int row = from; row < to; row++) {
      if (part.partner(row) != Side.NONE) {
        older.add(part.partner(row));
        newer.add(Side.id(position, row));
      }
    }
  }

  private Cells common(int pair, boolean isOld, Cells cells) {
    return storedAlike[pair] ? cells : rules.common(pair, isOld, cells);
  }

  private int markIdentical(Part part) {
    int count = 0;
    for (int row = 0; row < part.size; row++) {
      if (!unlike[row] && part.link(row) == Link.PAIRED) {
        part.setLink(row, Link.IDENTICAL);
        count++;
      }
    }
    return count;
  }
}
