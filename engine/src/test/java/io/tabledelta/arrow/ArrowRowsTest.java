package io.tabledelta.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArrowRowsTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  static Stream<Arguments> columns() {
    return Stream.of(
        arguments(ColumnType.BOOLEAN, List.of(true, false)),
        arguments(ColumnType.integer(8), List.of(-128, 127)),
        arguments(ColumnType.integer(16), List.of(-32768, 5)),
        arguments(ColumnType.integer(24), List.of(-8_388_608, 5)),
        arguments(ColumnType.BIGINT, List.of(Long.MIN_VALUE, Long.MAX_VALUE)),
        arguments(ColumnType.decimal(9, 2), decimals("-0.42", "1234567.89")),
        arguments(ColumnType.decimal(3, 5), decimals("-0.00042")),
        arguments(ColumnType.decimal(38, 2), decimals("-0.05", "0.00", "9".repeat(36) + ".10")),
        arguments(ColumnType.decimal(70, 0), decimals("-7", "-" + "9".repeat(70))),
        arguments(ColumnType.ANY_DECIMAL, List.of(new BigDecimal("1.500"), Double.NaN)),
        arguments(ColumnType.FLOAT, List.of(0.1f, -0.0f, Float.NaN)),
        arguments(ColumnType.DOUBLE, List.of(0.30000000000000004, -INFINITY)),
        arguments(ColumnType.DATE, List.of(LocalDate.of(1, 1, 1), INFINITY, -INFINITY)),
        arguments(ColumnType.time(0), List.of(LocalTime.of(23, 59, 59))),
        arguments(ColumnType.time(7), List.of(LocalTime.of(1, 2, 3, 123_456_700))),
        arguments(
            ColumnType.timestamp(2),
            List.of(LocalDateTime.parse("1969-12-31T23:59:59.99"), INFINITY, -INFINITY)),
        arguments(
            ColumnType.timestamp(7),
            List.of(LocalDateTime.parse("9999-12-31T23:59:59.9999999"), -INFINITY)),
        arguments(ColumnType.instant(7), List.of(Instant.parse("0001-01-01T00:00:00Z"))),
        arguments(ColumnType.instant(9), List.of(Instant.ofEpochSecond(-5, 1))),
        arguments(ColumnType.text(4), List.of("", "é€😀")),
        arguments(ColumnType.fixedText(4), List.of("k9")),
        arguments(ColumnType.UNTYPED, List.of("007")),
        arguments(ColumnType.UUID, List.of("00112233-4455-6677-8899-aabbccddeeff")),
        arguments(ColumnType.JSON, List.of("{\"a\": 1}")),
        arguments(ColumnType.BINARY, List.of(new byte[] {-1, 0}, new byte[0])),
        arguments(ColumnType.OTHER, List.of("<a/>")));
  }

  private static List<BigDecimal> decimals(String... texts) {
    return Stream.of(texts).map(BigDecimal::new).toList();
  }

  @ParameterizedTest
  @MethodSource("columns")
  void typesAndValuesComeBackFromCopiesThatOutliveTheBatch(ColumnType type, List<Object> values) {
    Schema schema = Schema.of(new Field("c", type));
    try (Run run = Run.withDefaults();
        BufferAllocator allocator = ArrowRows.newAllocator()) {
      Rows rows = Rows.empty(schema, run.allocator());
      for (int row = 0; row < 131; row++) {
        Values.add(rows.column(0), row % 7 == 3 ? null : values.get(row % values.size()));
      }
      List<Batch> batches = new ArrayList<>();
      try (VectorSchemaRoot root = ArrowRows.toArrow(rows, allocator)) {
        root.getVector(0).validate();
        assertThat(ArrowTables.of(root).open(run).schema()).isEqualTo(schema);
        ArrowTables.copy(root, new MapDictionaryProvider(), new int[] {0}, run, batches::add);
      }
      Cells back = new Cells(type, run.allocator());
      batches.forEach(batch -> batch.read(new int[] {0}, new Cells[] {back}));
      assertThat(back.size()).isEqualTo(rows.size());
      for (int row = 0; row < back.size(); row++) {
        assertThat(back.identical(row, rows.column(0), row)).as(Values.text(back, row)).isTrue();
      }
    }
  }

  @Test
  void aValueThatArrowCannotHoldIsRefusedAndLeaksNothing() {
    try (Run run = Run.withDefaults();
        BufferAllocator allocator = ArrowRows.newAllocator()) {
      Rows rows =
          Rows.empty(Schema.of(new Field("sum", ColumnType.decimal(30, 2))), run.allocator());
      Values.add(rows.column(0), Double.NaN);
      assertThatThrownBy(() -> ArrowRows.toArrow(rows, allocator))
          .hasMessageContainingAll("\"sum\"", "NaN");
    }
  }
}
