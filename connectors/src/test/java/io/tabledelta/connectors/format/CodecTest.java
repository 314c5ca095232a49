package io.tabledelta.connectors.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  private static String expand(Codec codec, String hex, int size) {
    return expand(codec, HexFormat.of().parseHex(hex.replace(" ", "")), size);
  }

  private static String expand(Codec codec, byte[] bytes, int size) {
    try (Run run = Run.withDefaults()) {
      long from = run.allocator().allocate(bytes.length).address();
      Memory.copy(bytes, 0, from, bytes.length);
      long to = new BlockPool(run).lease().decompress(codec, from, bytes.length, size);
      return new String(Memory.bytes(to, size), US_ASCII);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LZ4_BLOCK, 26 6162 0200 50 636465666A, ababababababcdefj",
    "LZ4_BLOCK, 1F 61 0100 02 50 6262626262, aaaaaaaaaaaaaaaaaaaaaabbbbb",
    "LZ4_HADOOP, 00000002 00000003 20 6162 00000001 00000002 10 63, abc",
    "LZ4_HADOOP, 84 6162636465666768 0800 50 7677787A7A, abcdefghabcdefghvwxzz",
    // A stored block, then one whose match reaches back into it.
    "LZ4_FRAME, 04224D18 40 40 C0 02000080 6162 09000000 04 0200 50 636465666A 00000000, abababababcdefj"
  })
  void expandsLz4(Codec codec, String hex, String text) {
    assertThat(expand(codec, hex, text.length())).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "26 6162 0300 50 636465666A, 17",
    "26 6162 0200 50 636465666A, 16",
    "26 6162 0200 50 636465666A, 18",
    "30 6162, 3",
    "F0 FF, 300"
  })
  void refusesLz4ThatLeavesItsInputOrOutput(String hex, int size) {
    assertThatThrownBy(() -> expand(Codec.LZ4_BLOCK, hex, size))
        .isInstanceOf(MalformedException.class);
  }

  /**
   * The second block starts with every short count of literal bytes, after windows of all kinds.
   */
  @ParameterizedTest
  @ValueSource(ints = {4, 14, 15, 269, 270, 65_535, 70_000})
  void expandsLz4BlocksThatReferToTheOneBefore(int before) {
    String first = "abcd".repeat(before).substring(0, before - 1) + "!";
    int distance = Math.min(before, 65_000);
    for (int literals : new int[] {0, 1, 14, 15, 16, 269}) {
      ByteBuffer frame = ByteBuffer.allocate(before + 400).order(ByteOrder.LITTLE_ENDIAN);
      frame.put(HexFormat.of().parseHex("04224D184050C0"));
      frame.putInt(before | Integer.MIN_VALUE).put(first.getBytes(US_ASCII));
      frame.putInt(literals + (literals < 15 ? 12 : 13)).put((byte) (Math.min(literals, 15) << 4));
      if (literals >= 15) {
        frame.put((byte) (literals - 15));
      }
      frame.put("x".repeat(literals).getBytes(US_ASCII)).putShort((short) (distance + literals));
      frame.put((byte) 0x80).put("the end.".getBytes(US_ASCII));
      String text =
          first
              + "x".repeat(literals)
              + first.substring(before - distance).substring(0, 4)
              + "the end.";
      assertThat(expand(Codec.LZ4_FRAME, frame.array(), text.length())).isEqualTo(text);
    }
  }
}
