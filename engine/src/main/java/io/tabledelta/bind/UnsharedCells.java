package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Digits;
import io.tabledelta.value.Notation;
import io.tabledelta.value.Profile;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two text files read a column differently, without profiling it. A cell that both
 * share cannot show that, so the others are enough to raise the question. For one thread.
 */
public final class UnsharedCells {
  private static final List<Reading> RIVALLED = List.of(Reading.POINT, Reading.DAY_FIRST);

  private final ColumnBinding column;

  /** The kind of value that the user says the column holds, even if some cells do not. */
  private final @Nullable Reading declared;

  private final Side oldSide;
  private final Side newSide;
  private final Scalar value = new Scalar();

  public UnsharedCells(ColumnBinding column) {
    this.column = column;
    this.declared = Reading.of(column.kind());
    this.oldSide = new Side(column.older().text().notation());
    this.newSide = new Side(column.newer().text().notation());
    if (column.readsBoth() && column.hasTwoPatterns()) {
      column.expectProfiles();
    }
  }

  /** Whether another cell of one side could still show how its file spells the column. */
  public boolean wantsMore(boolean isOld) {
    return (isOld ? oldSide : newSide).isOpen();
  }

  public void observe(boolean isOld, Cells cells, int row) {
    if (wantsMore(isOld) && cells.length(row) > 0) {
      (isOld ? oldSide : newSide).observe(cells, row);
    }
  }

  public void observeAll(boolean isOld, Cells cells) {
    for (int row = 0; row < cells.size() && wantsMore(isOld); row++) {
      observe(isOld, cells, row);
    }
  }

  /** Takes into account what another thread saw. */
  public void add(UnsharedCells other) {
    oldSide.seen.add(other.oldSide.seen);
    newSide.seen.add(other.newSide.seen);
  }

  /** Whether equal text may not be equal, so that the columns must be compared again. */
  public boolean showTwoReadings() {
    boolean mayDiffer =
        column.hasTwoPatterns()
            || (column.older().text().profiles().isKnown()
                && column.newer().text().profiles().isKnown())
            || RIVALLED.stream()
                .anyMatch(
                    kind ->
                        oldSide.holds(kind)
                            && newSide.holds(kind)
                            && column.readApart(kind, oldSide.seen, newSide.seen));
    return mayDiffer && column.readsApart();
  }

  private final class Side {

    private final TextParser parser;
    private final Profile seen = new Profile();
    private boolean isFirst = true;
    private boolean numbers = column.readsBoth();
    private boolean dates = numbers;

    Side(Notation notation) {
      this.parser = new TextParser(notation);
    }

    boolean isOpen() {
      return numbers || dates;
    }

    /** The first cell shows what kind of column this is. After it, only a telling one matters. */
    void observe(Cells cells, int row) {
      long address = cells.address(row);
      int length = cells.length(row);
      if (isFirst
          || (numbers && hasMark(address, length))
          || (dates && startsWithDayOrMonth(address, length))) {
        seen.observe(cells, row, row + 1, parser, value, declared);
        isFirst = false;
        numbers = holds(Reading.POINT) && seen.decided(Reading.POINT) == null;
        dates = holds(Reading.DAY_FIRST) && seen.decided(Reading.DAY_FIRST) == null;
      }
    }

    boolean holds(Reading kind) {
      return declared == null ? seen.fits(kind) : declared == kind;
    }
  }

  /** A byte below zero may be part of a full-width mark. */
  private static boolean hasMark(long address, int length) {
    if (length <= ColumnType.WORD_DIGITS && Digits.number(address, length) >= 0) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      byte character = Memory.getByte(address + i);
      if (character == '.' || character == ',' || character < 0) {
        return true;
      }
    }
    return false;
  }

  /** A month's name after the day shows no order. */
  private static boolean startsWithDayOrMonth(long address, int length) {
    return length > 3
        && (Memory.getByte(address + 1) < '0' || Memory.getByte(address + 2) < '0')
        && Memory.getByte(address + 3) < 'A';
  }
}
