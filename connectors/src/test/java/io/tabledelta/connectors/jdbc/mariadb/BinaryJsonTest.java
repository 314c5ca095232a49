package io.tabledelta.connectors.jdbc.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryJsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"a": [2.50, 1e2, -0.0, "1.00000000000000000001"]} | true  | true
      [18446744073709551615, -9223372036854775808]       | true  | true
      0.30000000000000004                                | false | true
      1.5e-30                                            | false | true
      18446744073709551617                               | false | false
      -9223372036854775809                               | false | false
      9007199254740993.0                                 | false | false
      9007199254740993e0                                 | false | false
      {"a": {"b": [1.00000000000000000001]}}             | false | false
      1e999                                              | false | false
      """)
  void holdsOnlyNumbersThatComeBack(String json, boolean inVersion8, boolean inVersion9) {
    try (Allocator allocator = new Allocator()) {
      Cells cells = new Cells(ColumnType.JSON, allocator);
      cells.addString(json);
      assertThat(new BinaryJson(8).refusal(cells, 0) == null).isEqualTo(inVersion8);
      assertThat(new BinaryJson(9).refusal(cells, 0) == null).isEqualTo(inVersion9);
    }
  }
}
