package io.tabledelta.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.text.Normalizer.Form;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is worked out in words, against the JDK's slower classes. */
class ShortcutsTest {
  @Test
  void countsEveryMonthsDaysAsJavaTimeDoes() {
    for (YearMonth at = YearMonth.of(0, 1); at.getYear() <= 9999; at = at.plusMonths(1)) {
      int last = at.lengthOfMonth();
      assertThat(Calendar.day(at.getYear(), at.getMonthValue(), last))
          .isEqualTo(at.atEndOfMonth().toEpochDay());
      assertThat(Calendar.day(at.getYear(), at.getMonthValue(), last + 1)).isEqualTo(Calendar.NONE);
    }
  }

  @Test
  void readsPaddedMomentsButNoneWithAStrayByte() {
    long seconds = LocalDate.of(1987, 6, 25).toEpochDay() * 86_400 + 13 * 3600 + 49 * 60 + 7;
    TextParser parser = new TextParser(Notation.UNKNOWN);
    Scalar value = new Scalar();
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      for (String text : new String[] {"1987-06-25 13:49:07", "25/06/1987 13:49:07"}) {
        cells.clear();
        cells.addString(text);
        for (int i = 0; i < text.length(); i++) {
          cells.addString(text.substring(0, i) + ';' + text.substring(i + 1));
        }
        assertThat(parser.parse(cells.address(0), text.length(), Reading.DAY_FIRST, value))
            .isTrue();
        assertThat(value.seconds()).isEqualTo(seconds);
        assertThat(IntStream.range(1, cells.size()))
            .noneMatch(
                row -> parser.parse(cells.address(row), text.length(), Reading.DAY_FIRST, value));
      }
    }
  }

  @Test
  void reckonsAsBigDecimalDoes() {
    Random random = new Random(5);
    Scalar result = new Scalar();
    for (int i = 0; i < 20_000; i++) {
      BigDecimal left = number(random);
      BigDecimal right = random.nextInt(4) == 0 ? left.setScale(left.scale() + 2) : number(random);

      assertThat(scalar(left).compareValue(scalar(right))).isEqualTo(left.compareTo(right));
      result.setDistance(scalar(left), scalar(right));
      assertThat(result.toBigDecimal()).isEqualByComparingTo(left.subtract(right).abs());
      result.setShare(scalar(left), scalar(right.abs()));
      assertThat(result.toBigDecimal()).isEqualByComparingTo(left.multiply(right).abs());
    }
  }

  private static BigDecimal number(Random random) {
    return BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(-2, 21));
  }

  private static Scalar scalar(BigDecimal number) {
    Scalar scalar = new Scalar();
    scalar.setNumber(number);
    return scalar;
  }

  @Test
  void spellsDecimalsAsBigDecimalDoes() {
    Random random = new Random(6);
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      for (int row = 0; row < 20_000; row++) {
        long power = Scalar.powerOfTen(random.nextInt(19));
        long any = random.nextLong() >> random.nextInt(Long.SIZE);
        long unscaled = List.of(any, any, power, 1 - power, Long.MIN_VALUE).get(row % 5);
        int scale = random.nextInt(25);
        int zeros = random.nextInt(3) * random.nextInt(12);
        byte[] whole = new byte[Digits.ROOM];
        assertThat(new String(whole, 0, Digits.write(unscaled, whole, 0), StandardCharsets.UTF_8))
            .isEqualTo(Long.toString(unscaled));
        cells.addNull();
        Digits.spell(unscaled, scale, zeros, cells, row);
        assertThat(cells.string(row))
            .isEqualTo(BigDecimal.valueOf(unscaled, scale).setScale(scale + zeros).toPlainString());
      }
    }
  }

  @Test
  void spellsDoublesAsJavaDoes() {
    Random random = new Random(8);
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.DOUBLE, allocator);
      DoubleStream.concat(
              DoubleStream.of(0.001, 1, -10, 9_999_999.999_999_99, 0.1 + 0.2, Double.NaN),
              DoubleStream.generate(
                      () ->
                          (random.nextLong() >> random.nextInt(10, 60))
                              / Math.pow(10, random.nextInt(12)))
                  .filter(value -> Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7)
                  .limit(20_000))
          .forEach(cells::addDouble);

      for (int row = 0; row < cells.size(); row++) {
        assertThat(Values.text(cells, row)).isEqualTo(Double.toString(cells.doubleValue(row)));
      }
    }
  }

  @Test
  void callsAUuidUsualOnlyIfFoldingKeepsIt() {
    String usual = "0189abcd-ef01-4234-8567-89abcdef0123";
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      cells.addString(usual);
      cells.addString("{" + usual.substring(2) + "}");
      for (int at = 0; at < usual.length(); at++) {
        cells.addString(usual.substring(0, at) + 'F' + usual.substring(at + 1));
        cells.addString(usual.substring(0, at) + ' ' + usual.substring(at + 1));
      }
      cells.addString("É" + usual.substring(2));
      for (int row = 0; row < cells.size(); row++) {
        String text = cells.string(row);
        assertThat(Uuids.isUsual(cells.address(row), cells.length(row)))
            .as(text)
            .isEqualTo(Uuids.asUuid(text).strip().equals(text));
      }
    }
  }

  @Test
  void tellsJsonApartOnlyWhereItsMeaningDiffers() {
    List<String> texts =
        List.of(
            "[1,20]",
            "[ 1.0, 20.00 ]",
            "[1,2e1]",
            "[10E-1,20]",
            "[1,21]",
            "[20,1]",
            "[-1,20]",
            "[0]",
            "[-0.0]",
            "{\"a\":1,\"b\":\"3e\"}",
            "{\"b\":\"3e\",\n\"a\":1}",
            "{\"\\u0061\":1,\"b\":\"3e\"}",
            "{\"a\":1,\"b\":\"3f\"}",
            "true",
            " true",
            "[1,",
            "[a, b]",
            "");
    int toldApart = 0;
    try (Allocator allocator = new Allocator()) {
      for (String left : texts) {
        for (String right : texts) {
          Cells older = new Cells(ColumnType.JSON, allocator);
          Cells newer = new Cells(ColumnType.JSON, allocator);
          older.addString(left);
          newer.addString(right);
          if (JsonSums.differ(older, newer, 0)) {
            toldApart++;
            assertThat(Json.canonical(left)).isNotEqualTo(Json.canonical(right));
          }
        }
      }
    }
    assertThat(toldApart).isGreaterThan(texts.size() * texts.size() / 2);
  }

  @Test
  void callsNoCharacterComposedThatComposingCouldTouch() {
    List<String> all =
        IntStream.range(0x80, 0x3_0000)
            .filter(point -> Character.getType(point) != Character.SURROGATE)
            .mapToObj(Character::toString)
            .toList();
    Set<Integer> joinAnother =
        all.stream()
            .flatMap(text -> Normalizer.normalize(text, Form.NFD).codePoints().skip(1).boxed())
            .collect(Collectors.toSet());
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      all.forEach(cells::addString);
      Stream<String> stable =
          IntStream.range(0, all.size())
              .filter(row -> !Composition.mayChange(cells.address(row), cells.length(row)))
              .mapToObj(all::get);

      // U+0345 is the accent that sorts last, so any other would move before it.
      assertThat(stable)
          .contains("é", "θ", "ж", "€", "’", "か", "ガ", "漢", "。", "，", "한", "😀", "ع", "ễ", "क")
          .noneMatch(text -> joinAnother.contains(text.codePointAt(0)))
          .allMatch(text -> Normalizer.isNormalized("\u0345" + text, Form.NFC));
    }
  }

  @Test
  void tellsTextsApartButNoneFromItsDecomposedForm() {
    try (Allocator allocator = new Allocator()) {
      Cells texts = new Cells(ColumnType.TEXT, allocator);
      Cells decomposed = new Cells(ColumnType.TEXT, allocator);
      Cells others = new Cells(ColumnType.TEXT, allocator);
      IntStream.range(1, 0x3_0000)
          .filter(point -> Character.getType(point) != Character.SURROGATE)
          .mapToObj(Character::toString)
          .forEach(
              text -> {
                texts.addString("a\u0301" + text + "\u0323");
                decomposed.addString(Normalizer.normalize("á" + text + "\u0323", Form.NFD));
                others.addString("à" + text + "\u0323");
              });

      assertThat(IntStream.range(0, texts.size()))
          .noneMatch(row -> Composition.differ(texts, decomposed, row))
          .allMatch(row -> Composition.differ(texts, others, row));
    }
  }
}
