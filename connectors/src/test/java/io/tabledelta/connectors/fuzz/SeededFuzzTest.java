package io.tabledelta.connectors.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.junit.jupiter.api.Test;

/**
 * Gives each fuzzer its seeds, among them all that it has ever found: whole, cut at each byte, and
 * with each byte changed. Of a long seed, only some of the bytes are tried.
 */
class SeededFuzzTest {
  private static final int MOST_PLACES = 128;
  private static final String TELLING_BYTES = "\"\\,;\n\r {}:-.e0\0\u00C3\u00FF";

  @Test
  void csv() throws IOException {
    replay("csv", CsvFuzzer::fuzzerTestOneInput);
  }

  @Test
  void jsonLines() throws IOException {
    replay("json", JsonFuzzer::fuzzerTestOneInput);
  }

  @Test
  void values() throws IOException {
    replay("value", ValueFuzzer::fuzzerTestOneInput);
  }

  @Test
  void parquet() throws IOException {
    replay("parquet", ParquetFuzzer::fuzzerTestOneInput);
  }

  @Test
  void arrow() throws IOException {
    replay("arrow", ArrowFuzzer::fuzzerTestOneInput);
  }

  private static void replay(String name, IOConsumer<byte[]> fuzzer) throws IOException {
    List<Path> seeds;
    try (Stream<Path> files =
        Files.walk(
            Path.of(System.getProperty("tabledelta.root"), "connectors/src/test/resources"))) {
      seeds =
          files
              .filter(
                  file ->
                      file.getParent().endsWith("fuzz/" + name)
                          || (file.getFileName().toString().contains("." + name)
                              && file.getParent().endsWith("binary")))
              .sorted()
              .toList();
    }
    assertThat(seeds).isNotEmpty();
    for (Path seed : seeds) {
      for (byte[] input : variants(Files.readAllBytes(seed))) {
        assertThatCode(() -> fuzzer.accept(input))
            .as(() -> seed + " as " + HexFormat.of().formatHex(input))
            .doesNotThrowAnyException();
      }
    }
  }

  private static List<byte[]> variants(byte[] seed) {
    Random random = new Random(1);
    List<byte[]> variants = new ArrayList<>(List.of(seed));
    for (int at = 0; at < seed.length; at += 1 + seed.length / MOST_PLACES) {
      variants.add(Arrays.copyOf(seed, at));
      variants.add(seed.clone());
      variants.getLast()[at] = (byte) TELLING_BYTES.charAt(random.nextInt(TELLING_BYTES.length()));
    }
    return variants;
  }
}
