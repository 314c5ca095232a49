package io.tabledelta.bench.data;

import java.time.LocalDate;
import java.util.stream.Stream;

/** What a generated column holds. */
public enum Content {
  SERIAL_KEY("BIGINT"),
  UUID_KEY("UUID"),
  TEXT_UUID_KEY("VARCHAR"),
  SPARSE_KEY("BIGINT"),
  REGION_KEY("VARCHAR"),
  ENTRY_KEY("BIGINT"),
  ACCOUNT_KEY("VARCHAR"),
  NAME("VARCHAR"),
  EMAIL("VARCHAR"),
  STREET("VARCHAR"),
  CITY("VARCHAR"),
  COUNTRY("VARCHAR"),
  SEGMENT("VARCHAR"),
  QUOTED_NAME("VARCHAR"),
  PROSE("VARCHAR"),
  LINES("VARCHAR"),
  CODE("VARCHAR"),
  TOKEN("VARCHAR"),
  MOSTLY_NULL("VARCHAR"),
  AMOUNT("DECIMAL(12,2)"),
  COUNT("INTEGER"),
  RATIO("DOUBLE"),
  FLAG("BOOLEAN"),
  DATE("DATE"),
  TIMESTAMP("TIMESTAMP"),
  UUID("UUID"),
  WIDE_AMOUNT("DECIMAL(38,10)"),
  LIST("INTEGER[]"),
  STRUCT("STRUCT(x DOUBLE, y DOUBLE, tag VARCHAR)"),
  SCIENTIFIC("DOUBLE"),
  INSTANT("TIMESTAMPTZ"),
  NON_LATIN("VARCHAR");

  private static final LocalDate[] DAYS =
      Stream.iterate(LocalDate.of(2015, 1, 1), day -> day.plusDays(1))
          .limit(3653)
          .toArray(LocalDate[]::new);

  private final String sqlType;

  Content(String sqlType) {
    this.sqlType = sqlType;
  }

  /** The type as DuckDB and PostgreSQL name it. */
  public String sqlType() {
    return sqlType;
  }

  boolean isKey() {
    return compareTo(ACCOUNT_KEY) <= 0;
  }

  /** Whether random shapes draw it. The others have shapes of their own. */
  boolean isUsualValue() {
    return !isKey() && compareTo(TIMESTAMP) <= 0;
  }

  /** Adds one CSV field, which is empty for NULL. A key depends on the row alone. */
  Text write(long row, Dice dice, Twist twist, Text out) {
    return switch (this) {
      case SERIAL_KEY -> out.number(row + 1);
      case SPARSE_KEY -> out.number(row * 1_000_003 + Math.floorMod(Dice.mix(row), 1_000_003));
      case ENTRY_KEY -> out.number(row / Words.REGIONS.length + 1);
      case UUID_KEY, TEXT_UUID_KEY -> uuid(Dice.mix(~row), Dice.mix(row + 1), out);
      case REGION_KEY -> out.add(Words.REGIONS[(int) (row % Words.REGIONS.length)]);
      case ACCOUNT_KEY -> out.add('A').add('C').add('-').padded(row / Words.REGIONS.length, 9);
      case NAME -> name(dice, out);
      case EMAIL -> dice.percent(2) ? out : email(dice, out);
      case STREET -> street(dice, out);
      case CITY -> out.add(dice.pick(Words.CITIES));
      case COUNTRY -> out.add(dice.pick(Words.COUNTRIES));
      case SEGMENT -> dice.percent(5) ? out : out.add(dice.pick(Words.SEGMENTS));
      case QUOTED_NAME -> quotedName(dice, out);
      case PROSE -> dice.percent(5) ? out : prose(dice, out);
      case LINES -> lines(dice, out);
      case CODE -> out.add((char) ('A' + dice.below(26))).number(dice.below(1000));
      case TOKEN -> out.add('t').hex(dice.next(), 4 + dice.below(9));
      case MOSTLY_NULL -> dice.percent(80) ? out : name(dice, out);
      case AMOUNT -> dice.percent(1) ? out : amount(dice, twist, out);
      case COUNT -> out.number(dice.below(500));
      case RATIO -> out.add('0').add('.').padded(dice.below(10_000), 4);
      case FLAG -> out.add(dice.pick(twist.respells() ? Words.CAPITAL_BOOLEANS : Words.BOOLEANS));
      case DATE -> twist.respells() ? dottedDate(day(dice), out) : date(day(dice), out);
      case TIMESTAMP -> timestamp(dice, twist, out);
      case UUID -> uuid(dice.next(), dice.next(), out);
      case WIDE_AMOUNT -> amount(dice, twist, out);
      case LIST -> list(dice, out);
      case STRUCT -> struct(dice, twist, out);
      case SCIENTIFIC -> scientific(dice, out);
      case INSTANT -> timestamp(dice, twist, out).add('Z');
      case NON_LATIN ->
          out.add(dice.pick(Words.NON_LATIN))
              .add(' ')
              .add(dice.pick(Words.NON_LATIN))
              .add(' ')
              .number(dice.below(100_000));
    };
  }

  private static Text name(Dice dice, Text out) {
    out.add(dice.pick(Words.GIVEN_NAMES)).add(' ');
    if (dice.percent(80)) {
      out.add((char) ('A' + dice.below(26))).add('.').add(' ');
    }
    return out.add(familyName(dice));
  }

  private static byte[] familyName(Dice dice) {
    return dice.pick(Words.FAMILY_NAMES);
  }

  private static Text uuid(long high, long low, Text out) {
    out.hex(high >>> 32, 8).add('-').hex(high >>> 16, 4).add('-').add('4').hex(high, 3);
    return out.add('-').hex(low >>> 48, 4).add('-').hex(low, 12);
  }

  private static Text list(Dice dice, Text out) {
    out.add('"').add('[').number(dice.below(1000));
    for (int more = dice.below(5); more > 0; more--) {
      out.add(',').number(dice.below(1000));
    }
    return out.add(']').add('"');
  }

  private static Text struct(Dice dice, Twist twist, Text out) {
    amount(dice, twist, out.add("\"{x: "));
    amount(dice, twist, out.add(", y: "));
    return out.add(", tag: ").add(dice.pick(Words.SEGMENTS)).add("}\"");
  }

  private static Text scientific(Dice dice, Text out) {
    out.number(1 + dice.below(9)).add('.').padded(dice.next() >>> 1, 14);
    return out.add(dice.percent(50) ? "e-" : "e+").padded(dice.below(30), 2);
  }

  private static Text email(Dice dice, Text out) {
    out.add(dice.pick(Words.MAILBOXES)).add('.').add(dice.pick(Words.MAILBOXES));
    return out.number(dice.below(10_000)).add('@').add(dice.pick(Words.DOMAINS));
  }

  private static Text street(Dice dice, Text out) {
    boolean hasUnit = dice.percent(20);
    if (hasUnit) {
      out.add('"');
    }
    out.number(1 + dice.below(9999)).add(' ').add(dice.pick(Words.STREETS));
    out.add(' ').add(dice.pick(Words.STREET_KINDS));
    return hasUnit ? out.add(dice.pick(Words.UNITS)).number(1 + dice.below(200)).add('"') : out;
  }

  private static Text quotedName(Dice dice, Text out) {
    out.add('"').add(familyName(dice)).add(',').add(' ');
    return out.add(dice.pick(Words.GIVEN_NAMES)).add('"');
  }

  private static Text prose(Dice dice, Text out) {
    out.add('"').add(familyName(dice));
    for (int words = 5 + dice.below(80); words > 0; words--) {
      out.add(' ').add(dice.pick(Words.PROSE));
    }
    return out.add('"');
  }

  private static Text lines(Dice dice, Text out) {
    out.add('"');
    for (int lines = 1 + dice.below(20); lines > 0; lines--) {
      out.add(familyName(dice));
      for (int words = 1 + dice.below(8); words > 0; words--) {
        out.add(' ').add(dice.pick(Words.PROSE));
      }
      out.add(lines == 1 ? '"' : '\n');
    }
    return out;
  }

  private static Text amount(Dice dice, Twist twist, Text out) {
    int cents = dice.below(10_000_000) + (twist == Twist.DRIFTED ? 1 : 0);
    out.number(cents / 100).add('.').padded(cents % 100, 2);
    return twist.respells() ? out.padded(0, 2) : out;
  }

  private static LocalDate day(Dice dice) {
    return DAYS[dice.below(DAYS.length)];
  }

  private static Text date(LocalDate day, Text out) {
    out.number(day.getYear()).add('-').padded(day.getMonthValue(), 2);
    return out.add('-').padded(day.getDayOfMonth(), 2);
  }

  private static Text dottedDate(LocalDate day, Text out) {
    out.padded(day.getDayOfMonth(), 2).add('.').padded(day.getMonthValue(), 2);
    return out.add('.').number(day.getYear());
  }

  private static Text timestamp(Dice dice, Twist twist, Text out) {
    LocalDate day = day(dice);
    date(twist == Twist.RESTAMPED ? day.plusDays(1) : day, out).add(' ');
    out.padded(dice.below(24), 2).add(':').padded(dice.below(60), 2);
    return out.add(':').padded(dice.below(60), 2);
  }
}
