package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Utf8Test {
  @Property(tries = 3000, seed = "2")
  void acceptsWhatJavaAccepts(@ForAll long seed) {
    Random random = new Random(seed);
    String[] pieces = {"a", "0123456789".repeat(4), "é", "ࠀ", "漢", "\uD7FF", "😀", "\uDBFF\uDFFF"};
    byte[] text =
        random
            .ints(1 + random.nextInt(12), 0, pieces.length)
            .mapToObj(piece -> pieces[piece])
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    text[random.nextInt(text.length)] += (byte) (random.nextInt(3) * random.nextInt(-40, 40));
    int length = text.length - random.nextInt(2);
    boolean isValid =
        catchThrowable(() -> UTF_8.newDecoder().decode(ByteBuffer.wrap(text, 0, length))) == null;
    try (Allocator allocator = new Allocator()) {
      long address = allocator.allocate(text.length).address();
      Memory.copy(text, 0, address, text.length);
      assertThat(Utf8.isValid(address, length)).isEqualTo(isValid);
    }
  }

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
