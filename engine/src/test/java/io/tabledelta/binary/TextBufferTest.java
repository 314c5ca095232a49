package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TextBufferTest {
  @Test
  void spellsIntegersOfEveryLength() throws IOException {
    long[] numbers =
        LongStream.concat(
                LongStream.iterate(1, power -> power * 10)
                    .limit(19)
                    .flatMap(power -> LongStream.of(power - 1, power, 1 - power, -power)),
                LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE))
            .toArray();
    TextBuffer text = new TextBuffer();
    StringBuilder expected = new StringBuilder();
    for (long number : numbers) {
      text.addInteger(number);
      text.add(' ');
      expected.append(number).append(' ');
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.writeTo(out);

    assertThat(out.toString(UTF_8)).isEqualTo(expected.toString());
  }
}
