package io.tabledelta.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import java.util.List;
import org.junit.jupiter.api.Test;

class DigitSumsTest {
  /** Each list spells one value, in some reading and zone. */
  private static final List<List<String>> SPELLINGS =
      List.of(
          List.of(
              "1200",
              "1,200",
              "1.200,00",
              "1 200",
              "01200.0",
              "+1200",
              "12e2",
              "1.2e3",
              "120e1",
              "12000E-001",
              "1.2E+3",
              "$1,200",
              "120000%",
              "１２００",
              "1'200"),
          List.of("-12345678.5", "(12,345,678.50)", "12345678.5-", "−12345678,5", "-1234567850e-2"),
          List.of(
              "2024-03-04",
              "04.03.2024",
              "3/4/2024",
              "4 Mar 2024",
              "2024/03/04 00:00",
              "2024-03-04T00:00:00",
              "2024-03-04 12:00 AM",
              "2024-03-03T23:00:00-01:00",
              "2024-03-04T02:00+02",
              "2024-03-04T01:00+01",
              "2024-03-03T20:00-04",
              "2024-03-04T05:30:00+05:30",
              "2024-03-04T03:30:00+03:30",
              "3.3.2024 21:00 -03",
              "2024-03-03T23:00:00Z"),
          List.of("13:05", "13:05:00", "13:05:00.000", "1:05 PM"),
          List.of("1", "true", "Y"));

  @Test
  void neverTellsTwoSpellingsOfOneValueApart() {
    for (List<String> value : SPELLINGS) {
      for (String left : value) {
        assertThat(value).as(left).noneMatch(right -> differ(left, right));
      }
    }
  }

  @Test
  void tellsUsualChangesApart() {
    assertThat(differ("65", "71")).isTrue();
    assertThat(differ("13", "40")).isTrue();
    assertThat(differ("1.5e-07", "1.25E-100")).isTrue();
    assertThat(differ("1.5e-07", "0.0016")).isTrue();
    assertThat(differ("2022-05-14T16:08:20Z", "2022-05-14T16:08:21Z")).isTrue();
    assertThat(differ("2022-05-14 16:08:20+02:00", "2022-05-15 16:08:20+02:00")).isTrue();
    assertThat(differ("05/14/2022 04:08 PM", "05/14/2022 04:09 PM")).isTrue();
    assertThat(differ("-57342.99", "57342,9800")).isTrue();
    assertThat(differ("2022-05-14 16:08:20", "2022-05-14 16:08:21")).isTrue();
    assertThat(differ("2022-05-14T16:08:20.5", "14.05.2022 16:08")).isTrue();
  }

  private static boolean differ(String left, String right) {
    try (Allocator allocator = new Allocator()) {
      Cells older = new Cells(ColumnType.TEXT, allocator);
      Cells newer = new Cells(ColumnType.TEXT, allocator);
      older.addString(left);
      newer.addString(right);
      return DigitSums.differ(older, newer, 0);
    }
  }
}
