package io.tabledelta.bind;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Memory;
import io.tabledelta.scan.Operand;
import io.tabledelta.value.DigitSums;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextParser;
import io.tabledelta.value.Texts;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices when all of a column's changes are of one kind, to name the option that would ignore
 * them. It costs little once a change has ruled every kind out.
 */
public final class ChangePattern {
  private enum Cause {
    SPACES,
    CASE,
    LOOK_ALIKES,
    ENCODING,
    NUMBER_SPELLING,
    DATE_SPELLING,
    SERIAL_DATES,
    SHORT_YEARS,
    NULL_SPELLING,
    TIME_SHIFT,
    ROUNDING
  }

  private static final Pattern SHORT_YEAR =
      Pattern.compile("\\d{1,2}([-/. ])(\\w{1,3})([-/. ])\\d\\d( .*)?");
  private static final MathContext ONE_DIGIT_UP = new MathContext(1, RoundingMode.UP);
  private static final double FLOAT_NOISE = 1e-7;
  private static final long LONGEST_ZONE_SHIFT = 26 * 3600;

  private final Set<Cause> possible = EnumSet.allOf(Cause.class);
  private final TextParser oldParser;
  private final TextParser newParser;
  private final ZoneId zone;
  private final boolean isUntyped;
  private final boolean comparesSums;
  private final Scalar left = new Scalar();
  private final Scalar right = new Scalar();
  private long changes;

  /** Whether some change is only of spelling, as when one stray cell makes a column text. */
  private boolean someNumbers;

  private boolean someDates;

  /** A tolerance of one digit that covers every gap so far. Loading its class takes 7 ms. */
  private @Nullable BigDecimal tolerance;

  private @Nullable Long shift;
  private final Set<String> nullSpellings = new TreeSet<>();

  /** The patterns of the dates with a short year. One with the month first sorts first. */
  private final NavigableSet<String> datePatterns = new TreeSet<>();

  public ChangePattern(Operand older, Operand newer, ZoneId zone) {
    this.oldParser = new TextParser(older.text().notation());
    this.newParser = new TextParser(newer.text().notation());
    this.zone = zone;
    this.comparesSums = DigitSums.suit(older.text().notation(), newer.text().notation());
    this.isUntyped = older.type().kind() == Kind.UNTYPED && newer.type().kind() == Kind.UNTYPED;
  }

  /** Whether another changed pair of cells could alter the hint. */
  public boolean wantsMore() {
    return isUntyped || !possible.isEmpty();
  }

  /** Takes a changed pair of cells into account. */
  public void observe(Cells older, Cells newer, int row) {
    changes++;
    if (!possible.isEmpty()
        && older.type().equals(newer.type())
        && older.identical(row, newer, row)) {
      // The files read the same text differently, which no option for spelling would hide.
      possible.clear();
    }
    if (!possible.isEmpty()) {
      possible.removeIf(cause -> !explains(cause, older, newer, row));
    }
    if (isUntyped
        && (startsAndEndsAsValue(older, row) || startsAndEndsAsValue(newer, row))
        && differInShape(older, newer, row)
        && !(comparesSums && DigitSums.differ(older, newer, row))) {
      someNumbers = someNumbers || explains(Cause.NUMBER_SPELLING, older, newer, row);
      someDates = someDates || explains(Cause.DATE_SPELLING, older, newer, row);
    }
  }

  /** Whether a text starts with no letter and ends in a digit, which spares most from parsing. */
  private static boolean startsAndEndsAsValue(Cells cells, int row) {
    int first = cells.length(row) > 0 ? Memory.getByte(cells.address(row)) & 0xFF : 'A';
    // Beyond ASCII, these bytes start signs such as £ and €.
    return (first < 'A' || first == 0xC2 || first == 0xE2)
        && Character.isDigit(Memory.getByte(cells.address(row) + cells.length(row) - 1));
  }

  /** Whether two texts have their digits in other places, as two spellings of a value mostly do. */
  private static boolean differInShape(Cells older, Cells newer, int row) {
    int length = older.length(row);
    return length != newer.length(row)
        || (length > 2
            && Memory.getByte(older.address(row) + 2) < '0'
                != Memory.getByte(newer.address(row) + 2) < '0');
  }

  private boolean explains(Cause cause, Cells older, Cells newer, int row) {
    if (older.isNull(row) || newer.isNull(row)) {
      String present = text(older.isNull(row) ? newer : older, row);
      return cause == Cause.NULL_SPELLING && spellsNull(present);
    }
    return switch (cause) {
      case SPACES -> Texts.trim(text(older, row)).equals(Texts.trim(text(newer, row)));
      case CASE -> Texts.foldCase(text(older, row)).equals(Texts.foldCase(text(newer, row)));
      case LOOK_ALIKES -> Texts.foldLook(text(older, row)).equals(Texts.foldLook(text(newer, row)));
      case ENCODING -> isGarbled(older, newer, row) || isGarbled(newer, older, row);
      case NUMBER_SPELLING ->
          read(older, Reading.POINT, newer, Reading.POINT, row)
              && left.sameValue(right)
              && oldParser.currency() == newParser.currency();
      case DATE_SPELLING ->
          read(older, Reading.DAY_FIRST, newer, Reading.DAY_FIRST, row) && left.sameValue(right);
      case SERIAL_DATES ->
          (read(older, Reading.POINT, newer, Reading.DAY_FIRST, row)
                  && TextParser.serialToMoment(left)
                  && sameMoment())
              || (read(older, Reading.DAY_FIRST, newer, Reading.POINT, row)
                  && TextParser.serialToMoment(right)
                  && sameMoment());
      case SHORT_YEARS ->
          (notesShortYear(older, row) && read(newer, row, Reading.DAY_FIRST, newParser, right))
              || (notesShortYear(newer, row)
                  && read(older, row, Reading.DAY_FIRST, oldParser, left));
      case NULL_SPELLING -> false;
      case TIME_SHIFT -> read(older, Reading.DAY_FIRST, newer, Reading.DAY_FIRST, row) && isShift();
      case ROUNDING -> read(older, Reading.POINT, newer, Reading.POINT, row) && isRounding();
    };
  }

  private boolean spellsNull(String text) {
    nullSpellings.add(text);
    return Texts.isWordForNull(text);
  }

  private static boolean isGarbled(Cells garbled, Cells meant, int row) {
    return Stream.of(ISO_8859_1, Charset.forName("windows-1252"))
        .anyMatch(
            codePage -> text(meant, row).equals(Texts.ungarble(text(garbled, row), codePage)));
  }

  /** Whether a text is a date such as 31/01/24, which is read only with a pattern. */
  static boolean hasShortYear(Cells cells, int row) {
    return cells.length(row) <= 20 && SHORT_YEAR.matcher(text(cells, row)).matches();
  }

  private boolean notesShortYear(Cells cells, int row) {
    Matcher date = SHORT_YEAR.matcher(text(cells, row));
    if (!date.matches()) {
      return false;
    }
    String middle = date.group(2);
    String order =
        !middle.matches("\\d+") ? "d%sMMM" : Integer.parseInt(middle) > 12 ? "M%sd" : "d%sM";
    String time = date.group(4) == null ? "" : " H:mm[:ss]";
    datePatterns.add(order.formatted(date.group(1)) + date.group(3) + "yy" + time);
    return true;
  }

  private boolean sameMoment() {
    ToleranceComparator.align(left, right, zone);
    return left.sameValue(right);
  }

  private boolean isShift() {
    long seconds = right.seconds() - left.seconds();
    shift = shift == null ? seconds : shift;
    return shift == seconds
        && left.nanos() == right.nanos()
        && seconds % Scalar.SECONDS_PER_DAY != 0
        && Math.abs(seconds) <= LONGEST_ZONE_SHIFT;
  }

  private boolean isRounding() {
    if (left.family() != Scalar.Family.NUMBER || right.family() != Scalar.Family.NUMBER) {
      return false;
    }
    double gap = Math.abs(left.toDouble() - right.toDouble());
    int coarser = Math.min(left.scale(), right.scale());
    boolean noise = coarser > 4 && gap <= Math.abs(left.toDouble()) * FLOAT_NOISE;
    boolean isRounding =
        Double.isFinite(gap) && gap > 0 && (gap <= 0.500001 * Math.pow(10, -coarser) || noise);
    if (isRounding
        && (tolerance == null || gap + 4 * Math.ulp(left.toDouble()) > tolerance.doubleValue())) {
      widenTolerance(left.toBigDecimal().subtract(right.toBigDecimal(), ONE_DIGIT_UP).abs());
    }
    return isRounding;
  }

  private void widenTolerance(@Nullable BigDecimal gap) {
    if (gap != null) {
      tolerance = tolerance == null ? gap : tolerance.max(gap);
    }
  }

  private boolean read(Cells older, Reading oldKind, Cells newer, Reading newKind, int row) {
    if (!read(older, row, oldKind, oldParser, left)
        || !read(newer, row, newKind, newParser, right)) {
      return false;
    }
    ToleranceComparator.align(left, right, zone);
    return true;
  }

  private static boolean read(Cells cells, int row, Reading kind, TextParser parser, Scalar into) {
    if (Reading.of(cells.type().kind()) == kind) {
      into.load(cells, row);
      return true;
    }
    return cells.type().kind().isText()
        && parser.parseEitherWay(cells.address(row), cells.length(row), kind, into) != null;
  }

  private static String text(Cells cells, int row) {
    return Objects.requireNonNullElse(Values.text(cells, row), "");
  }

  /** Takes into account what another thread saw of the same column. */
  public void add(ChangePattern other) {
    changes += other.changes;
    someNumbers |= other.someNumbers;
    someDates |= other.someDates;
    possible.retainAll(other.possible);
    widenTolerance(other.tolerance);
    nullSpellings.addAll(other.nullSpellings);
    datePatterns.addAll(other.datePatterns);
    if (shift != null && other.shift != null && !shift.equals(other.shift)) {
      possible.remove(Cause.TIME_SHIFT);
    }
    shift = shift == null ? other.shift : shift;
  }

  public Optional<String> hint(String column) {
    return possible.stream()
        .filter(cause -> changes > (cause == Cause.TIME_SHIFT ? 1 : 0))
        .findFirst()
        .map(cause -> "Every change in \"" + column + "\" is " + advice(cause, column))
        .or(() -> partialHint(column));
  }

  private Optional<String> partialHint(String column) {
    String advice = advice(someNumbers ? Cause.NUMBER_SPELLING : Cause.DATE_SPELLING, column);
    return someNumbers || someDates
        ? Optional.of(
            "\"" + column + "\" is compared as text, and some of its changes are " + advice)
        : Optional.empty();
  }

  private String advice(Cause cause, String name) {
    String column = Texts.argument(name);
    return switch (cause) {
      case SPACES -> "of leading or trailing spaces. --trim=" + column + " would ignore them.";
      case CASE -> "of letter case. --ignore-case=" + column + " would ignore them.";
      case LOOK_ALIKES ->
          "between characters that look alike, such as a space and a no-break space, or of line ends. No option ignores them.";
      case ENCODING ->
          "as if UTF-8 had been read in a code page. Name the encoding of one side alone, with --old-encoding or --new-encoding.";
      case NUMBER_SPELLING ->
          "of a number's spelling. --type " + column + "=number would ignore them.";
      case DATE_SPELLING ->
          "of a date's spelling. --type " + column + "=timestamp would ignore them.";
      case SERIAL_DATES ->
          "between a date and a spreadsheet's serial number for it. --date-format serial would ignore them.";
      case SHORT_YEARS ->
          "to or from a date with a two-digit year, which is read only with a pattern such as --date-format "
              + Texts.argument(datePatterns.first())
              + ".";
      case NULL_SPELLING ->
          nullSpellings.stream()
              .map(word -> "--null '" + word + "'")
              .collect(
                  Collectors.joining(
                      " ", "between NULL and a word for it. ", " would ignore them."));
      case TIME_SHIFT -> shiftAdvice(Objects.requireNonNull(shift), column);
      case ROUNDING ->
          "of rounding. --abs-tol %s=%s would ignore them."
              .formatted(
                  column, Objects.requireNonNull(tolerance).stripTrailingZeros().toPlainString());
    };
  }

  private static String shiftAdvice(long seconds, String column) {
    String length = seconds % 3600 == 0 ? Math.abs(seconds / 3600) + "h" : Math.abs(seconds) + "s";
    return "a shift of %s%s. Name the zone of times that have none with --zone, or use --time-tol %s=%s."
        .formatted(seconds < 0 ? "-" : "+", length, column, length);
  }
}
