package io.tabledelta.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Words are spelled as the JDK spells their values. */
class SpellerTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @ValueSource(ints = {-3, 0, 1, 2, 9, 17})
  void decimalsOfEveryLength(int scale) {
    long[] words =
        LongStream.generate(() -> random.nextLong() >> random.nextInt(5, 64)).limit(2000).toArray();

    assertThat(spell(ColumnType.decimal(18, scale), words))
        .isEqualTo(
            LongStream.of(words)
                .mapToObj(w -> BigDecimal.valueOf(w, scale).toPlainString())
                .toList());
  }

  @Test
  void datesAlsoBeyondFourDigits() {
    long[] days = random.longs(2000, -1_000_000, 4_000_000).toArray();

    assertThat(spell(ColumnType.DATE, days))
        .isEqualTo(
            LongStream.of(days).mapToObj(day -> LocalDate.ofEpochDay(day).toString()).toList());
  }

  @Test
  void instantsWithTheDigitsThatTheyNeed() {
    long[] nanos =
        random
            .longs(2000)
            .map(time -> time - time % Scalar.powerOfTen(random.nextInt(10)))
            .toArray();

    assertThat(spell(ColumnType.instant(9), nanos))
        .isEqualTo(
            LongStream.of(nanos)
                .mapToObj(time -> Instant.EPOCH.plusNanos(time).toString().replace('T', ' '))
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "0, 00:00:00",
    "34200250, 09:30:00.250",
    "-250, -00:00:00.250",
    "-3600000, -01:00:00",
    "3020399000, 838:59:59",
    "9223372036854775807, Infinity"
  })
  void timesAndLengthsOfTime(long millis, String text) {
    assertThat(spell(ColumnType.time(3), millis)).containsExactly(text);
  }

  /** A NULL stands before each word, and stays one. */
  private static List<String> spell(ColumnType type, long... words) {
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(type, allocator);
      for (long word : words) {
        cells.addNull();
        cells.addWord(word);
      }
      Cells texts = new Cells(ColumnType.TEXT, allocator);
      new Speller().addAll(cells, 0, cells.size(), texts);
      assertThat(IntStream.range(0, words.length)).allMatch(i -> texts.isNull(2 * i));
      return IntStream.range(0, words.length).mapToObj(i -> texts.string(2 * i + 1)).toList();
    }
  }
}
