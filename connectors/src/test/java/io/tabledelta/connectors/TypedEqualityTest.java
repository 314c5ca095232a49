package io.tabledelta.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.Diff;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.spi.Table;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values of different types meet without loss, in a key as in any other column. */
class TypedEqualityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (-0.42)::decimal(5,2)                   | (-0.42)::decimal(9,4)                    | true
          (-0.42)::decimal(5,2)                   | (-0.43)::decimal(9,4)                    | false
          7::int                                  | 7::decimal(30,1)                         | true
          0.3::double                             | 0.30::decimal(9,2)                       | true
          9007199254740993::bigint                | 9007199254740992::double                 | false
          'NaN'::double                           | 'NaN'::float                             | true
          0::double                               | '-0'::double                             | true
          1::int                                  | true                                     | true
          null::boolean                           | false                                    | false
          '2024-01-31 09:00:00.250'::timestamp_ms | '2024-01-31 09:00:00.250000'::timestamp  | true
          '2024-01-31 09:00:00.250'::timestamp_ms | '2024-01-31 09:00:00.250400'::timestamp  | false
          '2024-01-31 10:00:00'::timestamp        | '2024-01-31 12:00:00+02:00'::timestamptz | true
          'k9'                                    | 'k9  '                                   | false
          """)
  void meetByValue(String older, String newer, boolean equal) {
    Diff diff = TableDelta.diff(row(older), row(newer));
    for (Diff way : new Diff[] {diff.key("k"), diff.key("k").exact(), diff.key("v")}) {
      assertThat(way.run().count(ChangeKind.UNCHANGED)).isEqualTo(equal ? 1 : 0);
    }
  }

  private static Table row(String value) {
    return Tables.open("jdbc:duckdb:#(select 1 as k, " + value + " as v)");
  }
}
