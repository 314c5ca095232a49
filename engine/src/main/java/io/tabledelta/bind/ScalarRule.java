package io.tabledelta.bind;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.column.ShortTextCache;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.CompareOptions;
import io.tabledelta.rule.Verdict;
import io.tabledelta.scan.Operand;
import io.tabledelta.value.CommonForm;
import io.tabledelta.value.DigitSums;
import io.tabledelta.value.PlainValues;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextReader;
import io.tabledelta.value.TextReader.Result;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares numbers, booleans, dates and times by value, whichever types or text hold them. */
final class ScalarRule implements ColumnRule {
  private static final Verdict[] VERDICTS = Verdict.values();
  private static final PlainValues WHOLE_NUMBERS = new PlainValues(ColumnType.BIGINT);

  private final Kind kind;
  private final CompareOptions options;
  private final ToleranceComparator values;
  private final boolean isKey;
  private final boolean readsCodes;
  private final boolean alreadyCommon;
  private final boolean isExact;
  private final boolean isExactIfFinite;

  /** Whether both are decimals that cells hold as their digits, with no tolerance. */
  private final boolean areWideDecimals;

  private final boolean fromTextFile;
  private final boolean twoTextFiles;
  private final Side oldSide;
  private final Side newSide;

  /**
   * Reads one side's text into the other's type, so that the typed side needs no conversion. A
   * decimal with no scale has several spellings, and does not suit.
   */
  private final @Nullable Converter asTyped;

  private final Cells converted;

  /** The verdicts of recent pairs of texts, other than numbers, which seldom repeat. */
  private final @Nullable ShortTextCache recent;

  ScalarRule(ColumnBinding column, Kind kind, Allocator allocator) {
    Operand older = column.older();
    Operand newer = column.newer();
    ColumnType left = older.type();
    ColumnType right = newer.type();
    boolean storedAlike =
        left.kind() == right.kind()
            && left.scale() == right.scale()
            && left.isWord() == right.isWord();

    this.kind = kind;
    this.options = column.options();
    this.values = new ToleranceComparator(options);
    this.isKey = column.isKey();
    this.readsCodes = options.declared() != null || left.padsWithZeros() || right.padsWithZeros();
    this.twoTextFiles = left.kind() == Kind.UNTYPED && right.kind() == Kind.UNTYPED;
    this.alreadyCommon =
        storedAlike && (isKey ? hasOneWordPerValue(left) : twoTextFiles || !left.kind().isText());
    boolean isStrict = storedAlike && !options.toleratesNumbers() && options.seconds() == null;
    this.isExact = isStrict && hasOneWordPerValue(left);
    this.isExactIfFinite = isStrict && left.kind().isFloating();
    this.areWideDecimals = isStrict && left.kind() == Kind.DECIMAL && !left.isWord();
    this.fromTextFile = TextRule.fromTextFile(left, right, options);
    this.oldSide = new Side(older, allocator);
    this.newSide = new Side(newer, allocator);
    Operand text = left.kind().isText() ? older : newer;
    ColumnType typed = left.kind().isText() ? right : left;
    ColumnMapping mapping =
        new ColumnMapping(0, new Field("", typed), false, readsCodes, false, false);
    this.asTyped =
        text.type().kind().isText() && typed.kind() == kind && !typed.equals(ColumnType.ANY_DECIMAL)
            ? new Converter(text, mapping, options.zone())
            : null;
    this.converted = new Cells(typed, allocator);
    this.recent = twoTextFiles && !kind.isNumber() ? new ShortTextCache(allocator) : null;
  }

  private static boolean hasOneWordPerValue(ColumnType type) {
    return type.isWord() && !type.kind().isFloating();
  }

  @Override
  public Cells commonOld(Cells cells) {
    return alreadyCommon ? cells : oldSide.common(cells);
  }

  @Override
  public Cells commonNew(Cells cells) {
    return alreadyCommon ? cells : newSide.common(cells);
  }

  @Override
  public Cells filtered(boolean isOld, Cells cells) {
    if (asTyped == null) {
      return ColumnRule.super.filtered(isOld, cells);
    }
    if (!cells.type().kind().isText()) {
      return cells;
    }
    converted.clear();
    asTyped.addComparable(cells, converted);
    return converted;
  }

  @Override
  public boolean isExact() {
    return isExact;
  }

  @Override
  public Verdict judge(Cells older, Cells newer, int row) {
    if (isExact
        || (isExactIfFinite && areFiniteAndUnequal(older, newer, row))
        || (areWideDecimals && DigitSums.differ(older, newer, row))) {
      return Verdict.CHANGED;
    }
    int known = recent == null ? ShortTextCache.MISS : recent.find(older, newer, row);
    if (known != ShortTextCache.MISS) {
      return VERDICTS[known - 1];
    }
    Verdict byValue = judgeByValue(older, newer, row);
    Verdict verdict = twoTextFiles && byValue == Verdict.EQUAL ? Verdict.RESPELLED : byValue;
    if (recent != null) {
      recent.put(verdict.ordinal() + 1);
    }
    return verdict;
  }

  private static boolean areFiniteAndUnequal(Cells older, Cells newer, int row) {
    double gap =
        older.type().kind() == Kind.FLOAT
            ? (float) older.doubleValue(row) - (float) newer.doubleValue(row)
            : older.doubleValue(row) - newer.doubleValue(row);
    return gap != 0 && Double.isFinite(gap);
  }

  @Override
  public Verdict judgeSameText(Cells older, Cells newer, int row) {
    return oldSide.read(older, row) == Result.NO_VALUE
        ? Verdict.EQUAL
        : judgeByValue(older, newer, row);
  }

  private Verdict judgeByValue(Cells older, Cells newer, int row) {
    Result left = oldSide.read(older, row);
    Result right = newSide.read(newer, row);
    if (left == Result.NO_VALUE || right == Result.NO_VALUE) {
      return isSameDecimal(older, newer, row)
          ? Verdict.EQUAL
          : TextRule.judgeAbsent(older, newer, row, fromTextFile, options);
    }
    if (left == Result.VALUE && right == Result.VALUE) {
      boolean widened = older.type().kind().isFloating() && newer.type().kind().isFloating();
      return widened && older.doubleValue(row) == newer.doubleValue(row)
          ? Verdict.EQUAL
          : judgeValues();
    }
    // Two columns that do not show their reading are taken to share one.
    Verdict verdict = judgeValues();
    oldSide.readAgain(older, row, left);
    newSide.readAgain(newer, row, right);
    if (verdict != judgeValues()) {
      throw left == Result.AMBIGUOUS
          ? oldSide.ambiguous(older, row)
          : newSide.ambiguous(newer, row);
    }
    return verdict;
  }

  /** A decimal with more digits than are read from text still equals its own spelling. */
  private boolean isSameDecimal(Cells older, Cells newer, int row) {
    return kind == Kind.DECIMAL
        && older.length(row) > ColumnType.WORD_DIGITS
        && older.length(row) == newer.length(row)
        && older.string(row).equals(newer.string(row));
  }

  private Verdict judgeValues() {
    Verdict verdict = values.judge(oldSide.value, newSide.value, Verdict.EQUAL);
    boolean isFlag = kind == Kind.BOOLEAN || oldSide.isBoolean() || newSide.isBoolean();
    return isFlag && verdict == Verdict.TOLERATED ? Verdict.CHANGED : verdict;
  }

  private final class Side {
    private final Operand operand;
    private final @Nullable TextReader reader;
    private final Scalar value = new Scalar();
    private final Cells form;

    Side(Operand operand, Allocator allocator) {
      this.operand = operand;
      this.reader =
          operand.type().kind().isText() ? new TextReader(operand.text(), kind, readsCodes) : null;
      this.form = new Cells(ColumnType.BINARY, allocator);
    }

    boolean isBoolean() {
      return operand.type().kind() == Kind.BOOLEAN;
    }

    Result read(Cells cells, int row) {
      if (cells.isNull(row)) {
        return Result.NO_VALUE;
      }
      if (reader == null) {
        value.load(cells, row);
        return Result.VALUE;
      }
      long whole =
          kind == Kind.INTEGER
              ? WHOLE_NUMBERS.read(cells.address(row), cells.length(row))
              : PlainValues.OTHER;
      if (whole != PlainValues.OTHER) {
        value.setNumber(whole, 0);
        return Result.VALUE;
      }
      Result result = reader.read(cells, row, options.trim(), value);
      if (kind.isFloating() && result != Result.NO_VALUE) {
        value.roundTo(kind);
      }
      return result;
    }

    /** Reads a cell once more, and the other way if it was ambiguous. */
    void readAgain(Cells cells, int row, Result before) {
      read(cells, row);
      if (before == Result.AMBIGUOUS) {
        Objects.requireNonNull(reader).readOtherWay(value);
      }
    }

    RuntimeException ambiguous(Cells cells, int row) {
      Reading reading = Objects.requireNonNull(Reading.of(kind));
      return operand.text().ambiguous(cells.string(row), reading);
    }

    Cells common(Cells cells) {
      form.clear();
      long space = form.space(cells.size() * CommonForm.LENGTH);
      for (int row = 0; row < cells.size(); row++, space += CommonForm.LENGTH) {
        Result result = read(cells, row);
        if (result == Result.VALUE) {
          CommonForm.add(value, options.zone(), space, form);
        } else if (result == Result.AMBIGUOUS && isKey) {
          throw ambiguous(cells, row);
        } else {
          form.addView(cells, row);
        }
      }
      return form;
    }
  }
}
