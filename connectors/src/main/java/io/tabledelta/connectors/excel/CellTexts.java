package io.tabledelta.connectors.excel;

import io.tabledelta.error.TableDeltaException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/**
 * Spells the cells of one sheet. A column may mix numbers, dates and text, so every cell becomes
 * text that reads back as its value: whole, and not as its format rounds it.
 */
final class CellTexts {
  /** What a number format makes of a number. */
  private enum Shape {
    NUMBER,
    /** Padded with zeros, as postal codes are. */
    CODE,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION
  }

  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern PLACEHOLDER = Pattern.compile("(0(\\.0)?)?");
  private static final Pattern ISO_MOMENT =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d|(\\d{4}-\\d\\d-\\d\\d)?T?\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?)Z?");
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int LAST_DAY = 2_958_465;

  /** The day that spreadsheets count in 1900, which was no leap year. */
  private static final int FALSE_LEAP_DAY = 60;

  private final String table;
  private final boolean from1904;
  private final boolean awaitsCalculation;
  private final char decimalMark;
  private final Map<Integer, Shape> shapes = new HashMap<>();
  private boolean hasFractions;
  private boolean hasSavedFormula;
  private @Nullable Cell emptyFormula;

  /**
   * Starts a sheet.
   *
   * @param awaitsCalculation whether the workbook asks whoever opens it to calculate its formulas
   */
  CellTexts(
      String table, boolean from1904, boolean awaitsCalculation, @Nullable Character decimalMark) {
    this.table = table;
    this.from1904 = from1904;
    this.awaitsCalculation = awaitsCalculation;
    this.decimalMark = Objects.requireNonNullElse(decimalMark, '.');
  }

  /** Whether a cell is a formula with no result, or with the 0 that scripts save in its place. */
  boolean isUncalculated(Cell cell) {
    if (cell.getType() != CellType.FORMULA) {
      return false;
    }
    String saved = cell.getRawValue();
    return saved == null || (awaitsCalculation && PLACEHOLDER.matcher(saved).matches());
  }

  /** A cell's text; empty for an empty one, and the formula of one that has no result. */
  String of(Cell cell) {
    Object value = cell.getValue();
    if (isUncalculated(cell)) {
      return "=" + cell.getFormula();
    }
    if (cell.getType() == CellType.FORMULA) {
      hasSavedFormula |= value != null;
      emptyFormula = emptyFormula == null && value == null ? cell : emptyFormula;
    }
    if (value instanceof BigDecimal number) {
      return number(number, cell);
    }
    String text = Objects.toString(value, "");
    return value instanceof String && isStrictDate(cell, text)
        ? strictDate(text, cell)
        : unescape(text);
  }

  /**
   * An empty result looks like none, so only a sheet with no result at all is known to lack them.
   */
  void requireSavedFormulas() {
    if (emptyFormula != null && !hasSavedFormula) {
      throw unsaved(table, emptyFormula.getAddress());
    }
  }

  static TableDeltaException unsaved(String table, CellAddress cell) {
    return new TableDeltaException(
        ("%s, cell %s: the formula has no saved value: it was never calculated. Open the workbook"
                + " in a spreadsheet program, recalculate and save it, or replace the formulas with their values.")
            .formatted(table, cell));
  }

  /** The mark of the fractions spelled so far, if there were any. */
  @Nullable Character decimalMark() {
    return hasFractions ? decimalMark : null;
  }

  /** See {@link Archive} for why such a cell has the type of an error. */
  private boolean isStrictDate(Cell cell, String text) {
    return (cell.getType() == CellType.ERROR || shape(cell).compareTo(Shape.DATE) >= 0)
        && ISO_MOMENT.matcher(text).matches();
  }

  private String strictDate(String text, Cell cell) {
    String[] parts = text.replace("Z", "").split("T", -1);
    String clock = parts[parts.length - 1];
    boolean hasDate = parts[0].contains("-");
    double seconds = 0;
    double unit = 3600;
    for (String part : clock.contains(":") ? clock.split(":", -1) : new String[0]) {
      seconds += unit * Double.parseDouble(part);
      unit /= 60;
    }
    long millis = Math.round(seconds * 1000);
    long day = hasDate ? serial(LocalDate.parse(parts[0])) : 0;
    Shape shape = shape(cell);
    Shape own = !hasDate ? Shape.TIME : Shape.DATE;
    return day < 0
        ? text
        : moment(
            day * MILLIS_PER_DAY + millis, shape.compareTo(Shape.DATE) >= 0 ? shape : own, cell);
  }

  private long serial(LocalDate date) {
    long days =
        date.toEpochDay()
            - (from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30)).toEpochDay();
    return !from1904 && days > 0 && days <= FALSE_LEAP_DAY ? days - 1 : days;
  }

  private static String unescape(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(match.group(1), 16))))
        : text;
  }

  private String number(BigDecimal number, Cell cell) {
    Shape shape = shape(cell);
    double days = number.doubleValue();
    if (shape.compareTo(Shape.DATE) >= 0 && days >= 0 && days < LAST_DAY + 1) {
      return moment(Math.round(days * MILLIS_PER_DAY), shape, cell);
    }
    // A double is saved with 17 digits, as 0.10000000000000001, where fewer name it.
    boolean exact =
        number.scale() == 0 || (number.precision() <= 15 && Math.abs(number.scale()) < 400);
    String digits =
        (exact ? number : BigDecimal.valueOf(days)).stripTrailingZeros().toPlainString();
    if (digits.indexOf('.') >= 0) {
      hasFractions = true;
      return digits.replace('.', decimalMark);
    }
    return shape == Shape.CODE && days >= 0
        ? "0".repeat(Math.max(0, cell.getDataFormatString().length() - digits.length())) + digits
        : digits;
  }

  private Shape shape(Cell cell) {
    Integer id = cell.getDataFormatId();
    Shape known = id == null ? Shape.NUMBER : shapes.get(id);
    return known != null
        ? known
        : shapes.computeIfAbsent(id, _ -> shape(id, cell.getDataFormatString()));
  }

  private static String codes(String format) {
    return LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  private static Shape shape(int id, @Nullable String format) {
    if (format == null) {
      // The East Asian and Thai formats that are built in have no text.
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
      return isDate ? (id == 32 || id == 33 ? Shape.TIME : Shape.DATE) : Shape.NUMBER;
    }
    String codes = codes(format);
    boolean clock = codes.contains("h") || codes.contains("s");
    if (codes.contains("[")) {
      return Shape.DURATION;
    }
    if (codes.contains("y") || codes.contains("d") || (codes.contains("m") && !clock)) {
      return clock ? Shape.TIMESTAMP : Shape.DATE;
    }
    return clock ? Shape.TIME : format.matches("00+") ? Shape.CODE : Shape.NUMBER;
  }

  private String moment(long millis, Shape shape, Cell cell) {
    if (shape == Shape.DURATION) {
      return elapsed(millis, codes(cell.getDataFormatString()));
    }
    long day = millis / MILLIS_PER_DAY;
    long sinceMidnight = millis % MILLIS_PER_DAY;
    if (shape == Shape.DATE && sinceMidnight == 0) {
      return date(day);
    }
    LocalTime clock = LocalTime.ofSecondOfDay(sinceMidnight / 1000);
    String time = clock + (clock.getSecond() == 0 ? ":00" : "") + fraction(millis);
    return day == 0 && shape == Shape.TIME ? time : date(day) + " " + time;
  }

  /** As the format shows it, such as 36:00, and with the seconds too if there are any. */
  private static String elapsed(long millis, String codes) {
    Duration span = Duration.ofMillis(millis);
    String fraction = fraction(millis);
    String digits = codes.matches(".*\\[\\w\\w+].*") ? "%02d" : "%d";
    if (codes.contains("[s")) {
      return String.format(Locale.ROOT, digits, span.toSeconds()) + fraction;
    }
    String start =
        codes.contains("[m")
            ? String.format(Locale.ROOT, digits, span.toMinutes())
            : String.format(Locale.ROOT, digits + ":%02d", span.toHours(), span.toMinutesPart());
    return codes.contains("s") || millis % 60_000 != 0
        ? start + String.format(Locale.ROOT, ":%02d", span.toSecondsPart()) + fraction
        : start;
  }

  /** What follows the whole seconds, if anything. */
  private static String fraction(long millis) {
    return millis % 1000 == 0
        ? ""
        : String.format(Locale.ROOT, ".%03d", millis % 1000).replaceFirst("0+$", "");
  }

  private String date(long day) {
    if (from1904) {
      return LocalDate.of(1904, 1, 1).plusDays(day).toString();
    }
    return day == FALSE_LEAP_DAY
        ? "1900-02-29"
        : LocalDate.of(1899, 12, day < FALSE_LEAP_DAY ? 31 : 30).plusDays(day).toString();
  }
}
