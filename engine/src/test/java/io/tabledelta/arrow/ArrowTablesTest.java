package io.tabledelta.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrowTablesTest {
  private final BufferAllocator allocator = ArrowRows.newAllocator();
  private final VarCharVector names = new VarCharVector("name", allocator);

  @AfterEach
  void free() {
    names.close();
    allocator.close();
  }

  private void fill(String... texts) {
    for (int row = 0; row < texts.length; row++) {
      names.setSafe(row, texts[row].getBytes(UTF_8));
    }
    names.setValueCount(texts.length);
  }

  private List<String> read() {
    try (Run run = Run.withDefaults()) {
      int[] only = {0};
      Cells[] cells = {new Cells(ColumnType.TEXT, run.allocator())};
      ArrowTables.of(VectorSchemaRoot.of(names))
          .open(run)
          .splits(only)
          .forEach(split -> split.scan(batch -> batch.read(only, cells)));
      List<String> texts = new ArrayList<>();
      for (int row = 0; row < cells[0].size(); row++) {
        texts.add(Values.text(cells[0], row));
      }
      return texts;
    }
  }

  @Test
  void aLargeBatchIsReadInOrderAcrossSplits() {
    String[] texts = new String[70_000];
    Arrays.setAll(texts, row -> "é" + row);
    fill(texts);
    assertThat(read()).containsExactly(texts);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, UTF-8", "1, 5, outside", "0, -1, outside", "2, 1000000, outside"})
  void aWrongOffsetIsRefused(int index, int offset, String fault) {
    fill("é", "ü");
    names.getOffsetBuffer().setInt(4L * index, offset);
    assertThatThrownBy(this::read).hasMessageContainingAll("\"name\"", fault);
  }

  @Test
  void theBytesUnderANullDoNotMatter() {
    fill("é", "ü");
    names.getDataBuffer().setByte(0, 0xFF);
    names.getValidityBuffer().setByte(0, 0b10);
    assertThat(read()).containsExactly(null, "ü");
  }

  @Test
  void batchesMustShareASchema() {
    try (BitVector flags = new BitVector("name", allocator)) {
      assertThatThrownBy(
              () -> ArrowTables.of(VectorSchemaRoot.of(names), VectorSchemaRoot.of(flags)))
          .hasMessageContaining("batch 2");
    }
  }
}
