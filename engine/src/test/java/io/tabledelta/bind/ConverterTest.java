package io.tabledelta.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Domain;
import io.tabledelta.column.Field;
import io.tabledelta.memory.Allocator;
import io.tabledelta.scan.Operand;
import io.tabledelta.value.Notation;
import io.tabledelta.value.PlainValues;
import io.tabledelta.value.Profile;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.TextReader;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ConverterTest {
  /** A clock that ticks 300 times a second, as SQL Server's datetime does. */
  private static final Domain THIRDS =
      new Domain() {
        @Override
        public long round(long milliseconds) {
          return Math.round((double) Math.round(milliseconds * 0.3) / 0.3);
        }
      };

  /** What a text file's cell is stored as, or why it is not. */
  private static String convert(String text, ColumnType type) {
    try (Allocator allocator = new Allocator()) {
      Cells from = new Cells(ColumnType.UNTYPED, allocator);
      Cells into = new Cells(type, allocator);
      from.addString(text);
      Operand source =
          new Operand(
              from.type(),
              new TextColumn("t", "c", new Notation(null, '.', false), _ -> new Profile()));
      ColumnMapping feed = new ColumnMapping(0, new Field("c", type), false, false, false, false);
      String fault = new Converter(source, feed, ZoneId.of("Europe/Berlin")).add(from, 0, into);
      return fault != null ? fault : Values.text(into, 0);
    }
  }

  @Property(tries = 2000, seed = "1")
  void decimalsAreRoundedAsBigDecimalRoundsThem(@ForAll long seed) {
    Random random = new Random(seed);
    BigInteger digits = new BigInteger(1 + random.nextInt(80), random);
    BigDecimal number =
        new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(22));
    int size = 1 + random.nextInt(30);
    int scale = random.nextInt(size + 1);
    BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
    assertThat(convert(number.toPlainString(), ColumnType.decimal(size, scale)))
        .as("%s as decimal(%d,%d)", number, size, scale)
        .isEqualTo(rounded.precision() > size ? "is out of range" : rounded.toPlainString());
    assertThat(convert(number.toPlainString(), ColumnType.ANY_DECIMAL))
        .isEqualTo(number.stripTrailingZeros().toPlainString());
  }

  /** Values near the edges of their types, with now and then a character changed or cut off. */
  @Property(tries = 5000, seed = "1")
  void plainValuesReadAsAnyOtherTextDoes(@ForAll long seed) {
    Random random = new Random(seed);
    String number = Long.toString(random.nextLong() >> random.nextInt(Long.SIZE));
    String fraction = random.nextBoolean() ? "" : "." + "0918273645".substring(random.nextInt(10));
    String date =
        "%04d-%02d-%02d"
            .formatted(
                100 * random.nextInt(100) + random.nextInt(5),
                random.nextInt(14),
                random.nextInt(33));
    String clock =
        "%02d:%02d:%02d%s"
            .formatted(random.nextInt(25), random.nextInt(61), random.nextInt(61), fraction);
    String moment =
        date
            + " "
            + clock
            + List.of("", "Z", "+05:30", "-19:00", "+00", "-08", "+19").get(random.nextInt(7));
    int scale = random.nextInt(10);
    Map<ColumnType, String> spellings =
        Map.of(
            ColumnType.BOOLEAN,
            List.of("true", "false", "0", "1").get(random.nextInt(4)),
            ColumnType.integer(8 << random.nextInt(4)),
            number,
            ColumnType.decimal(9 + random.nextInt(10), scale),
            number + fraction,
            ColumnType.DATE,
            date,
            ColumnType.time(scale),
            clock,
            ColumnType.timestamp(scale),
            moment,
            ColumnType.instant(scale),
            moment);
    spellings.forEach(
        (type, spelling) -> {
          Random own = new Random(seed ^ spelling.hashCode());
          StringBuilder text = new StringBuilder(spelling);
          int at = own.nextInt(text.length());
          switch (own.nextInt(4)) {
            case 0 -> text.setCharAt(at, "09-+.,:/T é".charAt(own.nextInt(11)));
            case 1 -> text.setLength(at);
            default -> {}
          }
          requireSameReading(text.toString(), type);
        });
  }

  private static void requireSameReading(String text, ColumnType type) {
    try (Allocator allocator = new Allocator()) {
      Cells from = new Cells(ColumnType.UNTYPED, allocator);
      from.addString(text);
      long word = new PlainValues(type).read(from.address(0), from.length(0));
      if (word != PlainValues.OTHER) {
        Cells into = new Cells(type, allocator);
        Scalar value = new Scalar();
        ScalarWriter writer = new ScalarWriter(new Field("c", type), ZoneOffset.UTC);
        TextColumn column =
            new TextColumn("t", "c", new Notation(null, '.', false), _ -> new Profile());
        assertThat(new TextReader(column, type.kind(), false).readOrStop(from, 0, value))
            .as(text)
            .isTrue();
        assertThat(writer.add(value, into)).as(text).isNull();
        assertThat(writer.hasRounded()).as(text).isFalse();
        assertThat(word).as("%s as %s", text, type).isEqualTo(into.word(0));
      }
    }
  }

  @Test
  void theUsualSpellingsArePlain() {
    Map<String, ColumnType> types =
        Map.of(
            "false", ColumnType.BOOLEAN,
            "-123456789012", ColumnType.BIGINT,
            "0.50", ColumnType.decimal(12, 2),
            "2000-02-29", ColumnType.DATE,
            "23:59:59", ColumnType.time(0),
            "1969-12-31 09:30:00.25", ColumnType.timestamp(6),
            "2024-01-31 09:30:00Z", ColumnType.instant(6));
    try (Allocator allocator = new Allocator()) {
      types.forEach(
          (text, type) -> {
            Cells cell = new Cells(ColumnType.UNTYPED, allocator);
            cell.addString(text);
            assertThat(new PlainValues(type).read(cell.address(0), cell.length(0)))
                .as(text)
                .isNotEqualTo(PlainValues.OTHER);
            requireSameReading(text, type);
          });
    }
  }

  @Test
  void wholeNumbersKeepEveryDigit() {
    assertThat(convert("-32768", ColumnType.integer(16))).isEqualTo("-32768");
    assertThat(convert("32768", ColumnType.integer(16))).isEqualTo("is out of range");
    assertThat(convert("7.00", ColumnType.BIGINT)).isEqualTo("7");
    assertThat(convert("9007199254740993", ColumnType.DOUBLE)).isEqualTo("would lose digits");
    assertThat(convert("1e+39", ColumnType.FLOAT)).isEqualTo("is out of range");
    assertThat(convert("2", ColumnType.BOOLEAN)).isEqualTo("is neither true nor false");
  }

  @Test
  void textIsMeasuredInCharacters() {
    assertThat(convert("日本語😀", ColumnType.text(4))).isEqualTo("日本語😀");
    assertThat(convert("abcd ", ColumnType.text(4))).isEqualTo("is too long");
    assertThat(convert("abcd ", ColumnType.fixedText(4))).isEqualTo("abcd");
  }

  @Test
  void timesMoveBetweenTheZoneAndUtc() {
    assertThat(convert("2024-07-01 12:00", ColumnType.instant(0)))
        .isEqualTo("2024-07-01 10:00:00Z");
    assertThat(convert("2024-01-01T12:00Z", ColumnType.timestamp(0)))
        .isEqualTo("2024-01-01 13:00:00");
    assertThat(convert("1969-12-31 23:59:59.9996", ColumnType.timestamp(3)))
        .isEqualTo("1970-01-01 00:00:00");
    assertThat(convert("9999-12-31", ColumnType.timestamp(9))).isEqualTo("is out of range");
  }

  @Test
  void otherTypesAreCheckedBeforeTheDatabaseSeesThem() {
    assertThat(convert("{123E4567-E89B-12D3-A456-426614174000}", ColumnType.UUID))
        .isEqualTo("123e4567-e89b-12d3-a456-426614174000");
    assertThat(convert("123e4567-e89b-12d3-a456-42661417400g", ColumnType.UUID))
        .isEqualTo("is not a UUID");
    assertThat(convert("{\"a\":", ColumnType.JSON)).isEqualTo("is not JSON");
    assertThat(convert("\\x00FF", ColumnType.BINARY)).isEqualTo("0x00ff");
    assertThat(convert("", ColumnType.UUID)).isNull();
  }

  @Test
  void anOpenEndMustLieOnTheColumnsClock() {
    Field end = new Field("valid_to", ColumnType.timestamp(3), Set.of(), THIRDS);
    try (Allocator allocator = new Allocator()) {
      Function<String, Cells> parse =
          text -> Constants.of(text, end, "--open-end", ZoneOffset.UTC, allocator);
      assertThat(Values.text(parse.apply("9999-12-31 23:59:59.997"), 0))
          .isEqualTo("9999-12-31 23:59:59.997");
      assertThatThrownBy(() -> parse.apply("9999-12-31 23:59:59.999"))
          .hasMessageContaining("would be rounded");
    }
  }
}
