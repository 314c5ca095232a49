package io.tabledelta.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Utf8Test {
  @ParameterizedTest
  @CsvSource({
    "C3A9, '', C3A9, true",
    "61C3, '', A961, false",
    "C3A9, 02000000, C3A9, true",
    "61C3, 02000000, A961, false",
    "C3A9, FF000000, C3A9, true",
    "61C3, A9000000, 6161, false",
    "6161, 000000C3, A961, false"
  })
  void eachCellMustBeValidWhateverLiesBetween(
      String first, String gap, String second, boolean valid) {
    byte[] bytes = HexFormat.of().parseHex(first + gap + second);
    try (Allocator allocator = new Allocator()) {
      long address = allocator.allocate(16).address();
      Memory.copy(bytes, 0, address, bytes.length);
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      cells.addView(address, 2);
      cells.addNull();
      cells.addView(address + bytes.length - 2, 2);
      Throwable fault = catchThrowable(() -> Utf8.checkFrom(cells, 0));
      assertThat(fault instanceof MalformedException).isEqualTo(!valid);
    }
  }
}
