package io.tabledelta.connectors.evidence;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Names;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Layout;
import io.tabledelta.rule.Verdict;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.TextReader;
import io.tabledelta.value.Texts;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up one column, stream by stream. Rejected rows count on neither side. */
final class Totaller implements ChangeSink {
  private final String name;
  private final Sums sums = new Sums();
  private @Nullable ColumnPair pair;

  /** The column's position among the compared pairs; -1 for a key or an untracked column. */
  private int compared;

  Totaller(String name) {
    this.name = name;
  }

  @Override
  public boolean needsWholeRows() {
    return false;
  }

  @Override
  public Set<ChangeKind> kinds() {
    return EnumSet.range(ChangeKind.NEW, ChangeKind.UNCHANGED);
  }

  @Override
  public void begin(Layout layout, Run run) {
    List<ColumnPair> pairs = layout.plan().pairs();
    List<String> names = pairs.stream().map(ColumnPair::name).toList();
    int found = Names.find(name, names);
    if (found < 0) {
      found = Names.find(name, pairs.stream().map(p -> newName(p, layout)).toList());
    }
    if (found < 0) {
      throw new TableDeltaException(
          "--total names \"%s\", which is not among the compared columns.%s"
              .formatted(name, Names.suggestion(name, names)));
    }
    pair = pairs.get(found);
    compared = layout.plan().compared().indexOf(pair);
  }

  private static String newName(ColumnPair pair, Layout layout) {
    return layout.newSchema().field(pair.newColumn()).name();
  }

  @Override
  public void accept(Changes changes) {
    prepare(changes).run();
  }

  @Override
  public Runnable prepare(Changes changes) {
    ColumnPair column = Objects.requireNonNull(pair);
    Amounts older = new Amounts(changes, column, true);
    Amounts newer = new Amounts(changes, column, false);
    ChangeKind kind = changes.kind();
    Sums part = new Sums();
    for (int row = 0, size = changes.size(); row < size; row++) {
      Scalar before = kind == ChangeKind.NEW ? older.zero() : older.read(row);
      Scalar after = newer.read(row);
      part.older.add(before);
      part.newer.add(after);
      if (kind == ChangeKind.NEW) {
        part.added.add(after);
      } else if (kind == ChangeKind.DELETED) {
        part.deleted.add(before);
      } else if (!before.sameValue(after)) {
        Verdict verdict = compared < 0 ? Verdict.TOLERATED : changes.verdict(compared, row);
        if (verdict == Verdict.CHANGED || verdict == Verdict.TOLERATED) {
          (verdict == Verdict.CHANGED ? part.changed : part.tolerated)
              .add(after.toBigDecimal().subtract(before.toBigDecimal()));
        }
      }
    }
    return () -> sums.add(part);
  }

  Total total() {
    ColumnPair column = Objects.requireNonNull(pair);
    int scale = sums.all().stream().mapToInt(sum -> sum.value().scale()).max().orElse(0);
    List<BigDecimal> all = sums.all().stream().map(sum -> sum.value().setScale(scale)).toList();
    Total.Figures figures =
        new Total.Figures(all.get(0), all.get(1), all.get(2), all.get(3), all.get(4), all.get(5));
    return new Total(
        column.name(), figures.unexplained().signum() == 0, column.masked() ? null : figures);
  }

  /** One side's cells as numbers. An empty cell is zero. */
  private static final class Amounts {
    private final Changes changes;
    private final boolean masked;
    private final Cells cells;
    private final TextColumn column;
    private final TextReader reader;
    private final Scalar value = new Scalar();

    Amounts(Changes changes, ColumnPair pair, boolean isOld) {
      this.changes = changes;
      this.masked = pair.masked();
      this.cells =
          (isOld ? changes.oldCells(pair.oldColumn()) : changes.newCells(pair.newColumn()))[0];
      this.column = isOld ? changes.oldText(pair.oldColumn()) : changes.newText(pair.newColumn());
      this.reader = new TextReader(column, Kind.DECIMAL, true);
    }

    Scalar zero() {
      value.setNumber(0, 0);
      return value;
    }

    Scalar read(int row) {
      Kind kind = cells.type().kind();
      if (cells.isNull(row) || (kind.isText() && cells.length(row) == 0)) {
        return zero();
      }
      TextReader.Result result = TextReader.Result.NO_VALUE;
      if (kind.isText()) {
        result = reader.read(cells.address(row), cells.length(row), value);
      } else if (kind.isNumber()) {
        value.load(cells, row);
        result = TextReader.Result.VALUE;
      }
      if (result != TextReader.Result.VALUE || value.family() != Scalar.Family.NUMBER) {
        throw refusal(row, result);
      }
      return value;
    }

    private TableDeltaException refusal(int row, TextReader.Result result) {
      String cell =
          masked ? "a masked value" : Texts.quote(String.valueOf(Values.text(cells, row)));
      return new TableDeltaException(
          "%s, %s, column \"%s\": --total cannot add %s, which %s"
              .formatted(
                  column.table(),
                  changes.describeKey(row),
                  column.name(),
                  cell,
                  result == TextReader.Result.AMBIGUOUS
                      ? "reads two ways. Name the decimal mark with --decimal."
                      : "is not a finite number. Name another column, or the text with --null."));
    }
  }

  private static final class Sums {
    final Sum older = new Sum();
    final Sum added = new Sum();
    final Sum deleted = new Sum();
    final Sum changed = new Sum();
    final Sum tolerated = new Sum();
    final Sum newer = new Sum();

    /** In the order of {@link Total.Figures}. */
    List<Sum> all() {
      return List.of(older, added, deleted, changed, tolerated, newer);
    }

    void add(Sums other) {
      List<Sum> own = all();
      List<Sum> others = other.all();
      for (int i = 0; i < own.size(); i++) {
        own.get(i).add(others.get(i).value());
      }
    }
  }

  /** An exact sum that makes no object for an ordinary number: it keeps a long for each scale. */
  private static final class Sum {
    private final long[] byScale = new long[ColumnType.WORD_DIGITS + 1];
    private int finest;
    private BigDecimal rest = BigDecimal.ZERO;

    void add(Scalar number) {
      if (!number.isWide()) {
        long before = byScale[number.scale()];
        long after = before + number.unscaled();
        boolean overflowed = ((before ^ after) & (number.unscaled() ^ after)) < 0;
        if (!overflowed) {
          byScale[number.scale()] = after;
          finest = Math.max(finest, number.scale());
          return;
        }
      }
      add(number.toBigDecimal());
    }

    void add(BigDecimal number) {
      rest = rest.add(number);
    }

    BigDecimal value() {
      BigDecimal sum = rest;
      for (int scale = 0; scale <= finest; scale++) {
        sum = sum.add(BigDecimal.valueOf(byScale[scale], scale));
      }
      return sum;
    }
  }
}
