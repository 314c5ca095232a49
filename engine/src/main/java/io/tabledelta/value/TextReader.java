package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;

/** Reads the cells of a text column as values of one known kind. For one thread. */
public final class TextReader {
  /** How the reading of a cell ended. */
  public enum Result {
    VALUE,
    /** It spells no such value, or is a code such as 007 that a number would not give back. */
    NO_VALUE,
    /** It reads two ways, and the column does not show which is meant. */
    AMBIGUOUS
  }

  private static final int FLOAT_DIGITS = 9;
  private static final int DOUBLE_DIGITS = 17;

  private final TextColumn column;
  private final Kind kind;
  private final Reading first;
  private final boolean declared;
  private final TextParser parser;

  /**
   * A reader for a scalar kind.
   *
   * @param declared whether the user has named the kind, so that 007 is a number
   */
  public TextReader(TextColumn column, Kind kind, boolean declared) {
    this.column = column;
    this.kind = kind;
    this.first = Objects.requireNonNull(Reading.of(kind));
    this.declared = declared;
    this.parser = new TextParser(column.notation());
  }

  public Result read(long address, int length, Scalar into) {
    Reading reading = parser.parseEitherWay(address, length, first, into);
    if (reading == null) {
      // A boolean is the number 0 or 1 in a column of integers, as SQLite and MySQL keep them.
      boolean isFlag = kind == Kind.INTEGER && parser.parse(address, length, Reading.BOOLEAN, into);
      return isFlag && !parser.mayBeCode() ? Result.VALUE : Result.NO_VALUE;
    }
    if (reading.isNumber() && !isSoundNumber(reading)) {
      return Result.NO_VALUE;
    }
    if (parser.wasAmbiguous()) {
      Profile profile = column.profile(first);
      Reading decided = profile.decided(first);
      Reading meant = decided != null || profile.isMixed(first) ? decided : parser.customary();
      if (meant == null) {
        return Result.AMBIGUOUS;
      }
      parser.parse(address, length, meant, into);
    }
    narrow(into);
    return Result.VALUE;
  }

  /**
   * Whether {@link PlainValues} reads a cell as this does, if it reads it at all and it is not
   * ambiguous. A time without a zone is in {@code zone}.
   */
  public boolean agreesWithPlain(ZoneId zone) {
    Notation notation = column.notation();
    if (first.isNumber()) {
      return kind == Kind.INTEGER || notation.chosen(first) != Reading.COMMA;
    }
    return notation.dateFormat() == null
        && (kind != Kind.INSTANT || zone.normalized().equals(ZoneOffset.UTC));
  }

  /** Only its column can tell whether 1.234 is over a thousand. */
  public static boolean mayBeGrouped(Cells cells, int row) {
    int length = cells.length(row);
    return length >= "1.234".length()
        && length <= "-123.456".length()
        && Memory.getByte(cells.address(row) + length - 4) == '.';
  }

  /** As {@link #read}, for a caller whose answer depends on every cell: ambiguity is an error. */
  public boolean readOrStop(Cells cells, int row, Scalar into) {
    Result result = read(cells.address(row), cells.length(row), into);
    if (result == Result.AMBIGUOUS) {
      throw column.ambiguous(Texts.quote(cells.string(row)), first);
    }
    return result == Result.VALUE;
  }

  /** Reads a cell that was {@link Result#AMBIGUOUS} the first way, or else the rival way. */
  public void readAs(long address, int length, boolean rival, Scalar into) {
    parser.parse(address, length, rival ? first.rival() : first, into);
    narrow(into);
  }

  private boolean isSoundNumber(Reading reading) {
    if (parser.mayBeCode() && !declared) {
      return false;
    }
    boolean strayComma = reading == Reading.COMMA && column.profile(first).isMixed(first);
    return !strayComma && (parser.currency() == 0 || !column.profile(first).hasManyCurrencies());
  }

  /** A fraction that a floating column could have printed is that column's nearest value. */
  private void narrow(Scalar value) {
    if (!kind.isFloating() || value.family() != Scalar.Family.NUMBER || value.scale() == 0) {
      return;
    }
    int printed = kind == Kind.FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS;
    // Fewer digits than these already are the shortest spelling of their value.
    if (!value.isWide() && Math.abs(value.unscaled()) < Scalar.powerOfTen(printed - 3)) {
      return;
    }
    double nearest = kind == Kind.FLOAT ? (float) value.toDouble() : value.toDouble();
    if (value.toBigDecimal().precision() <= printed && Double.isFinite(nearest) && nearest != 0) {
      if (kind == Kind.FLOAT) {
        value.setFloat((float) nearest);
      } else {
        value.setDouble(nearest);
      }
    }
  }
}
