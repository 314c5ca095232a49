package io.tabledelta.connectors.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecTest {
  private static String expand(Codec codec, String hex, int size) {
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
    try (Allocator allocator = new Allocator()) {
      long from = allocator.allocate(bytes.length).address();
      Memory.copy(bytes, 0, from, bytes.length);
      long to = new BlockPool(allocator).lease().decompress(codec, from, bytes.length, size);
      return new String(Memory.bytes(to, size), US_ASCII);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LZ4_BLOCK, 21 6162 0200 10 63, abababac",
    "LZ4_BLOCK, 1F 61 0100 02 00, aaaaaaaaaaaaaaaaaaaaaa",
    "LZ4_HADOOP, 00000002 00000003 20 6162 00000001 00000002 10 63, abc",
    "LZ4_HADOOP, 81 6162636465666768 0800 10 7A, abcdefghabcdez",
    // A stored block, then one whose match reaches back into it.
    "LZ4_FRAME, 04224D18 40 40 C0 02000080 6162 05000000 00 0200 10 63 00000000, abababc"
  })
  void expandsLz4(Codec codec, String hex, String text) {
    assertThat(expand(codec, hex, text.length())).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "21 6162 0300 10 63, 8",
    "21 6162 0000 10 63, 8",
    "21 6162 0200 10 63, 7",
    "21 6162 0200 10 63, 9",
    "30 6162, 3",
    "F0 FF, 300"
  })
  void refusesLz4ThatLeavesItsInputOrOutput(String hex, int size) {
    assertThatThrownBy(() -> expand(Codec.LZ4_BLOCK, hex, size))
        .isInstanceOf(MalformedException.class);
  }
}
