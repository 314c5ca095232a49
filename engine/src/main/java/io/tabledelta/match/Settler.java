package io.tabledelta.match;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares the matched rows that may differ, and gives every row its stream. For one thread. */
final class Settler {
  /** Few enough that both sides of the rows stay in the cache, and their pages in the TLB. */
  private static final int ROWS_AT_ONCE = 128;

  private final Side older;
  private final Side newer;
  private final Pairs pairs;
  private final @Nullable Referee referee;
  private final boolean trustsSieve;
  private final boolean anyMatched;
  private final ColumnTally[] tallies;

  Settler(
      Pairs pairs,
      @Nullable Referee referee,
      boolean trustsSieve,
      boolean anyMatched,
      ColumnTally[] tallies) {
    this.older = pairs.older.side;
    this.newer = pairs.newer.side;
    this.pairs = pairs;
    this.referee = referee;
    this.trustsSieve = trustsSieve;
    this.anyMatched = anyMatched;
    this.tallies = tallies;
  }

  void settleNew(int position) {
    Part part = newer.parts[position];
    Arrays.fill(part.counts, 0);
    for (int row = 0; row < part.size; ) {
      row = compareFrom(part, position, row);
    }
    selectCertain(part, position);
    record(part, pairs.newer);
    witness(false);
  }

  private boolean isDoubtful(byte link) {
    return link == Link.PAIRED || (link == Link.IDENTICAL && !trustsSieve);
  }

  /** Compares the next few rows that may differ, and returns the row after them. */
  private int compareFrom(Part part, int position, int first) {
    int next;
    do {
      next = selectDoubtful(part, position, first);
    } while (pairs.size() > 0 && pairs.partStrangers());
    if (pairs.size() > 0) {
      pairs.classify();
      record(part, pairs.newer);
      tally();
    }
    return next;
  }

  private int selectDoubtful(Part part, int position, int first) {
    pairs.clear(true);
    int row = first;
    for (; row < part.size && pairs.size() < ROWS_AT_ONCE; row++) {
      if (isDoubtful(part.link(row))) {
        pairs.add(part.partner(row), Side.id(position, row), ChangeKind.UNCHANGED);
      }
    }
    return row;
  }

  /** Selects the rows that need no comparison. Those that nobody will look at are settled here. */
  private void selectCertain(Part part, int position) {
    pairs.clear(false);
    int unchanged = 0;
    for (int row = 0; row < part.size; row++) {
      byte link = part.link(row);
      if (link == Link.IDENTICAL && trustsSieve && referee == null) {
        Memory.putByte(part.streams + row, (byte) ChangeKind.UNCHANGED.ordinal());
        unchanged++;
      } else if (link == Link.SUPERSEDED || link == Link.DUPLICATE) {
        setStream(part, row, link == Link.DUPLICATE ? ChangeKind.REJECTED : null);
      } else if (!isDoubtful(link)) {
        ChangeKind kind = link == Link.ALONE ? ChangeKind.NEW : ChangeKind.UNCHANGED;
        pairs.add(part.partner(row), Side.id(position, row), kind);
      }
    }
    part.counts[ChangeKind.UNCHANGED.ordinal()] += unchanged;
  }

  /** Settles the old rows that no new row has claimed. */
  void settleOld(int position) {
    Part part = older.parts[position];
    Arrays.fill(part.counts, 0);
    pairs.clear(false);
    for (int row = 0; row < part.size; row++) {
      Memory.putByte(part.streams + row, Side.NO_STREAM);
      if (part.link(row) == Link.ALONE) {
        pairs.add(Side.id(position, row), Side.NONE, ChangeKind.DELETED);
      }
    }
    record(part, pairs.older);
    witness(true);
  }

  private void record(Part part, Selection own) {
    if (referee != null && pairs.size() > 0) {
      referee.review(pairs);
    }
    for (int i = 0; i < pairs.size(); i++) {
      setStream(part, Side.rowOf(own.ids[i]), pairs.kind(i));
    }
  }

  private static void setStream(Part part, int row, @Nullable ChangeKind kind) {
    Memory.putByte(part.streams + row, kind == null ? Side.NO_STREAM : (byte) kind.ordinal());
    if (kind != null) {
      part.counts[kind.ordinal()]++;
    }
  }

  private void tally() {
    for (int pair = 0; pair < tallies.length; pair++) {
      Cells left = pairs.judgedCells(pair, true);
      Cells right = pairs.judgedCells(pair, false);
      for (int i = 0; i < pairs.unequalCount(pair); i++) {
        int row = pairs.unequalRow(pair, i);
        Verdict verdict = pairs.verdict(pair, row);
        if (counts(verdict, pairs.kind(row))) {
          tallies[pair].count(verdict, left, right, row, pairs.newer.ids[row]);
        }
      }
    }
  }

  private static boolean counts(Verdict verdict, @Nullable ChangeKind kind) {
    return kind != null
        && (kind.isChanged() || (kind == ChangeKind.UNCHANGED && verdict != Verdict.CHANGED));
  }

  /** Shows the tallies the cells of New or Deleted rows, while those may tell them something. */
  private void witness(boolean isOld) {
    int wanted = 0;
    int[] wanting = new int[tallies.length];
    int[] columns = new int[tallies.length];
    for (int pair = 0; anyMatched && pairs.size() > 0 && pair < tallies.length; pair++) {
      if (tallies[pair].wantsWitness(isOld)) {
        wanting[wanted] = pair;
        columns[wanted++] = pairs.comparedRules().columns(isOld)[pair];
      }
    }
    Cells[] cells = (isOld ? pairs.older : pairs.newer).read(Arrays.copyOf(columns, wanted));
    for (int i = 0; i < wanted; i++) {
      for (int row = 0; row < pairs.size(); row++) {
        if (isOld || !pairs.hasOld(row)) {
          tallies[wanting[i]].witness(isOld, cells[i], row);
        }
      }
    }
  }
}
