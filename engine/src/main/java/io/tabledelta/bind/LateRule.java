package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Allocator;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.DigitSums;
import io.tabledelta.value.Profile;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextParser;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts off typing two text files' columns. Most differing pairs are changed whatever the type, so
 * they are judged as text until one might not be. Only then are the columns profiled.
 */
final class LateRule implements ColumnRule {
  private final ColumnBinding column;
  private final ColumnRule asText;
  private final Allocator allocator;
  private final ToleranceComparator values;
  private final boolean comparesSums;
  private final TextParser oldParser;
  private final TextParser newParser;
  private final Scalar left = new Scalar();
  private final Scalar right = new Scalar();

  /** The kinds of value that no cell has ruled out so far. */
  private final List<Reading> candidates = new ArrayList<>(Profile.KINDS);

  private boolean needsType;
  private @Nullable ColumnRule typed;

  LateRule(ColumnBinding column, ColumnRule asText, Allocator allocator) {
    this.column = column;
    this.asText = asText;
    this.allocator = allocator;
    this.values = new ToleranceComparator(column.options());
    this.comparesSums =
        !column.options().toleratesNumbers()
            && column.options().seconds() == null
            && DigitSums.suit(column.older().text().notation(), column.newer().text().notation());
    this.oldParser = new TextParser(column.older().text().notation());
    this.newParser = new TextParser(column.newer().text().notation());
  }

  @Override
  public void prepare(Cells older, Cells newer, int[] rows, int count) {
    for (int i = 0; i < count && !needsType && !candidates.isEmpty(); i++) {
      if (arePresent(older, newer, rows[i]) && mayAgree(older, newer, rows[i])) {
        needsType = true;
        column.expectProfiles();
      }
    }
  }

  private static boolean arePresent(Cells older, Cells newer, int row) {
    return older.length(row) > 0 && newer.length(row) > 0;
  }

  @Override
  public Verdict judge(Cells older, Cells newer, int row) {
    return (needsType && arePresent(older, newer, row) ? typed() : asText).judge(older, newer, row);
  }

  @Override
  public Verdict judgeSameText(Cells older, Cells newer, int row) {
    return typed().judgeSameText(older, newer, row);
  }

  private ColumnRule typed() {
    if (typed == null) {
      Kind kind = column.resolve();
      typed = kind.isScalar() ? new ScalarRule(column, kind, allocator) : asText;
    }
    return typed;
  }

  /** Whether any way of reading the two cells would leave them unchanged. */
  private boolean mayAgree(Cells older, Cells newer, int row) {
    if (comparesSums && DigitSums.differ(older, newer, row)) {
      return false;
    }
    for (int k = candidates.size() - 1; k >= 0; k--) {
      Reading first = candidates.get(k);
      Reading rival = first.rival();
      if (!read(older, first, newer, first, row)) {
        candidates.remove(k);
      } else if (agree()
          || ((oldParser.wasAmbiguous() || newParser.wasAmbiguous())
              && ((read(older, rival, newer, first, row) && agree())
                  || (read(older, first, newer, rival, row) && agree())
                  || (read(older, rival, newer, rival, row) && agree())))) {
        return true;
      }
    }
    return false;
  }

  private boolean read(Cells older, Reading oldWay, Cells newer, Reading newWay, int row) {
    return oldParser.parseEitherWay(older.address(row), older.length(row), oldWay, left) != null
        && newParser.parseEitherWay(newer.address(row), newer.length(row), newWay, right) != null;
  }

  private boolean agree() {
    return values.judge(left, right, Verdict.EQUAL) != Verdict.CHANGED;
  }
}
