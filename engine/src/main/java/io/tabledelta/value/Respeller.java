package io.tabledelta.value;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spells values as a text file's column does, so that the column still reads one way once they are
 * in it: 03/04/2024 from one file may be 04/03/2024 in another. A column is profiled only when a
 * cell might need it. For one thread.
 */
public final class Respeller {
  private static final List<String> DATE_PATTERNS =
      List.of(
          "uuuu-MM-dd",
          "dd-MM-uuuu",
          "MM-dd-uuuu",
          "dd-MMM-uuuu",
          "dd-MMMM-uuuu",
          "MMM-dd,-uuuu",
          "MMMM-dd,-uuuu");

  private final TextColumn source;
  private final TextColumn target;
  private final @Nullable Reading known;
  private final TextParser sourceParser;
  private final Scalar value = new Scalar();
  private final Map<Reading, Boolean> sharedKinds = new EnumMap<>(Reading.class);
  private @Nullable DateTimeFormatter datePattern;

  /**
   * A respeller for one pair of columns.
   *
   * @param known the kind of value that they are compared as, or null if their text decides that
   */
  public Respeller(TextColumn source, TextColumn target, @Nullable Reading known) {
    this.known = known;
    this.source = source;
    this.target = target;
    this.sourceParser = new TextParser(source.notation());
  }

  /** A cell as the target spells it; null if it is best left as it is. */
  public @Nullable String respell(Cells cells, int row) {
    Kind kind = cells.type().kind();
    if (cells.isNull(row)) {
      return null;
    }
    if (kind.isText()) {
      String number = respellText(cells, row, Reading.POINT);
      return number != null ? number : respellText(cells, row, Reading.DAY_FIRST);
    }
    if (!kind.isNumber() && !kind.isMoment()) {
      return null;
    }
    Reading first = Objects.requireNonNull(Reading.of(kind));
    value.load(cells, row);
    boolean hasHabit = known == first && profile(target).example(first) != null;
    return hasHabit ? spell(first, first, kind != Kind.DATE, 0) : null;
  }

  private Profile profile(TextColumn column) {
    return column.profiles().of(known);
  }

  private boolean holds(TextColumn column, Reading kind) {
    return known != null
        ? known == kind
        : column.profile().fits(kind) && !(kind.isNumber() && column.mayHoldVersions());
  }

  private @Nullable String respellText(Cells cells, int row, Reading first) {
    Reading reading =
        sourceParser.parseEitherWay(cells.address(row), cells.length(row), first, value);
    if (reading == null
        || sourceParser.mayBeCode()
        || !sharedKinds.computeIfAbsent(first, this::isShared)) {
      return null;
    }
    if (profile(target).isUntold(first)) {
      // Two columns that do not show their reading are taken to share one.
      return null;
    }
    if (sourceParser.wasAmbiguous()) {
      Reading decided = profile(source).decided(first);
      reading = decided != null ? decided : sourceParser.customary();
      if (reading == null) {
        throw source.ambiguous(Texts.quote(cells.string(row)), first);
      }
      sourceParser.parse(cells.address(row), cells.length(row), reading, value);
    }
    return spell(first, reading, sourceParser.moment.hasTime, sourceParser.currency());
  }

  /** Whether the columns are compared as this kind of value, and not as text. */
  private boolean isShared(Reading kind) {
    return profile(target).example(kind) != null
        && holds(target, kind)
        && holds(source, kind)
        && profile(source).sharesCurrency(profile(target));
  }

  private @Nullable String spell(Reading kind, Reading otherwise, boolean hasTime, int currency) {
    Reading chosen = target.notation().chosen(kind);
    Reading reading = chosen != null ? chosen : profile(target).decided(kind);
    // Where custom reads the column's 2.000 with a point, a comma beside it would be a second mark.
    Reading mark = target.notation().commaIsLikely() ? otherwise : Reading.POINT;
    return switch (value.family()) {
      case NUMBER -> number(reading != null ? reading : mark, currency);
      case MOMENT -> moment(reading, hasTime);
      case NOT_FINITE, TIME -> null;
    };
  }

  private String number(Reading mark, int ownCurrency) {
    Profile profile = profile(target);
    BigDecimal number = value.toBigDecimal().stripTrailingZeros();
    String plain =
        number.abs().setScale(Math.max(number.scale(), profile.fixedDecimals())).toPlainString();
    StringBuilder text = new StringBuilder(mark == Reading.COMMA ? plain.replace('.', ',') : plain);
    int groupSeparator = profile.decided(mark) == null ? 0 : profile.groupSeparator();
    for (int at = (plain + ".").indexOf('.') - 3; at > 0 && groupSeparator != 0; at -= 3) {
      text.insert(at, (char) groupSeparator);
    }
    String example = Objects.requireNonNullElse(profile.example(mark), "");
    int currency = profile.currency() != 0 ? profile.currency() : ownCurrency;
    if (currency != 0 && example.endsWith(Character.toString(currency))) {
      text.append(example.replaceFirst(".*\\d", ""));
    } else if (currency != 0) {
      text.insert(0, (char) currency);
    }
    return (number.signum() < 0 ? "-" : "") + text;
  }

  private @Nullable String moment(@Nullable Reading order, boolean hasTime) {
    String example = profile(target).example(Reading.DAY_FIRST);
    if (example == null || Math.abs(value.seconds()) > 1L << 40) {
      return null;
    }
    LocalDateTime moment =
        LocalDateTime.ofEpochSecond(value.seconds(), value.nanos(), ZoneOffset.UTC);
    if (moment.getYear() < 1000 || moment.getYear() > 9999) {
      return null;
    }
    datePattern = datePattern != null ? datePattern : datePattern(example, order);
    boolean showsTime =
        value.isZoned()
            || value.seconds() % Scalar.SECONDS_PER_DAY != 0
            || value.nanos() != 0
            || (hasTime && example.contains(":"));
    String gap = example.matches(".*\\dT\\d.*") ? "T" : " ";
    return datePattern.format(moment)
        + (showsTime ? gap + Values.clock(moment.toLocalTime().toSecondOfDay(), value.nanos()) : "")
        + (value.isZoned() ? "Z" : "");
  }

  /** The pattern of a date in the column; ISO, which reads one way only, if none is safe. */
  private DateTimeFormatter datePattern(String example, @Nullable Reading order) {
    for (String pattern : DATE_PATTERNS) {
      Reading needed =
          pattern.startsWith("dd-MM-")
              ? Reading.DAY_FIRST
              : pattern.startsWith("MM-") ? Reading.MONTH_FIRST : order;
      for (char separator : "-/. ".toCharArray()) {
        String padded = pattern.replace('-', separator);
        for (String candidate :
            List.of(padded, padded.replace("dd", "d").replaceAll("\\bMM\\b", "M"))) {
          DateTimeFormatter formatter = DateTimeFormatter.ofPattern(candidate, Locale.ENGLISH);
          if (needed == order && startsWith(example, formatter)) {
            return formatter;
          }
        }
      }
    }
    return DateTimeFormatter.ISO_LOCAL_DATE;
  }

  private static boolean startsWith(String example, DateTimeFormatter pattern) {
    return pattern.parseUnresolved(example, new ParsePosition(0)) != null;
  }
}
