package io.tabledelta.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.memory.Allocator;
import io.tabledelta.scan.Operand;
import io.tabledelta.value.Notation;
import io.tabledelta.value.Profile;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.Values;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparableWordsTest {
  /** An empty word means that the text must be left to be judged. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INTEGER   | 64 | 0 | UTC    | -42                        | -42
          INTEGER   | 64 | 0 | UTC    | 42.00                      | 42
          INTEGER   | 64 | 0 | UTC    | 42.5                       |
          INTEGER   | 64 | 0 | UTC    | 042                        |
          INTEGER   | 64 | 0 | UTC    | 18446744073709551616       |
          INTEGER   | 64 | 0 | UTC    | ''                         |
          DECIMAL   | 18 | 2 | UTC    | 1.5                        | 150
          DECIMAL   | 18 | 2 | UTC    | 1,234.5                    | 123450
          DECIMAL   | 18 | 2 | UTC    | 0.125                      |
          DECIMAL   | 18 | 2 | UTC    | 184467440737095517         |
          DECIMAL   | 18 | 2 | UTC    | NaN                        |
          DOUBLE    | 0  | 0 | UTC    | 0.10000000000000001        | 0.1
          DOUBLE    | 0  | 0 | UTC    | 1e-400                     |
          DOUBLE    | 0  | 0 | UTC    | 1e400                      |
          FLOAT     | 0  | 0 | UTC    | 0.5714286                  | 0.5714286
          FLOAT     | 0  | 0 | UTC    | 1e39                       |
          DECIMAL   | 38 | 4 | UTC    | -1,234.5                   | -1234.5000
          DECIMAL   | 38 | 4 | UTC    | 0.00001                    |
          DECIMAL   | 38 | 4 | UTC    | none                       |
          BOOLEAN   | 0  | 0 | UTC    | TRUE                       | 1
          DATE      | 0  | 0 | UTC    | 31.01.1970                 | 30
          DATE      | 0  | 0 | UTC    | 03/04/1970                 |
          DATE      | 0  | 0 | UTC    | 1970-01-02 00:00:01        |
          TIME      | 0  | 3 | UTC    | 00:00:01.5                 | 1500
          TIMESTAMP | 0  | 3 | +01:00 | 1970-01-01 00:00:01        | 1000
          TIMESTAMP | 0  | 3 | +01:00 | 1970-01-01 00:00:01Z       |
          TIMESTAMP | 0  | 3 | UTC    | 1970-01-01 00:00:01.000001 |
          INSTANT   | 0  | 3 | +01:00 | 1970-01-01 01:00:01        | 1000
          INSTANT   | 0  | 3 | UTC    | 1970-01-01T02:00:01+02:00  | 1000
          INSTANT   | 0  | 3 | UTC    | 1969-12-31 16:00:01-08     | 1000
          """)
  void givesOnlyTheWordThatEqualsTheText(
      Kind kind, int size, int scale, ZoneId zone, String spelling, String word) {
    try (Allocator allocator = new Allocator()) {
      TextColumn column = new TextColumn("t", "c", Notation.UNKNOWN, _ -> new Profile());
      Cells text = new Cells(ColumnType.UNTYPED, allocator);
      text.addString(spelling);
      text.addNull();
      ColumnType type = new ColumnType(kind, size, scale);
      Cells words = new Cells(type, allocator);
      ColumnMapping mapping =
          new ColumnMapping(0, new Field("c", type), false, false, false, false);
      new Converter(new Operand(ColumnType.UNTYPED, column), mapping, zone)
          .addComparable(text, words);
      assertThat(words.isNull(0)).isFalse();
      boolean isValue = type.isWord() == (words.length(0) == 0);
      String found =
          !isValue
              ? null
              : type.isWord() && !kind.isFloating()
                  ? Long.toString(words.word(0))
                  : Values.text(words, 0);
      assertThat(found).isEqualTo(word);
      assertThat(words.isNull(1)).isTrue();
    }
  }
}
