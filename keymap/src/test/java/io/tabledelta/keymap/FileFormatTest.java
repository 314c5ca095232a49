package io.tabledelta.keymap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import net.openhft.chronicle.map.ChronicleMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stored format. version-1.keymap.gz is never made again: every release must read it. */
class FileFormatTest {
  private static final String[] DIMENSION = {
    "sk,id,shop,opened,valid_from,valid_to",
    "1,7,Oslo,2020-05-01,2024-01-01,2024-02-01",
    "2,7,Oslo,2020-05-01,2024-03-01,",
    "3,123456789012345678901234567890,Troms\u00f8,2020-05-02,2024-01-01,",
    "4,-0.5,,2020-05-03,2024-01-01,2024-02-01"
  };

  private Workspace work;
  private Path file;

  @BeforeEach
  void enter(@TempDir Path folder) {
    work = new Workspace(folder);
    file = folder.resolve("dim.keymap");
  }

  @Test
  void readsVersionOne() throws Exception {
    unpackVersionOne();

    assertThat(
            work.keysOf(
                "--at day",
                "id,shop,opened,day",
                "7.0,OSLO,2020-05-01,2024-01-31",
                "7,oslo,2020-05-01,2024-02-15",
                "7,Oslo,2020-05-01,2024-03-01",
                "123456789012345678901234567890,TROMS\u00d8,2020-05-02,2024-01-01",
                "-0.50,,2020-05-03,2024-01-01"))
        .containsExactly("1", "-1", "2", "3", "4");
    assertThat(work.keysOf("", "id,shop,opened", "7,Oslo,2020-05-01", "-0.5,,2020-05-03"))
        .containsExactly("2", "-1");
    assertThat(KeyMap.open(file).description().keyNames()).containsExactly("id", "shop", "opened");
  }

  @Test
  void stillWritesTheEntriesOfVersionOneAsAChronicleMap() throws Exception {
    unpackVersionOne();
    Map<String, String> pinned = readWithChronicle();

    publish();

    assertThat(readWithChronicle()).hasSize(3).isEqualTo(pinned);
  }

  @Test
  void namesAVersionThatItDoesNotKnow() throws Exception {
    unpackVersionOne();
    byte[] later = Files.readAllBytes(file);
    later[later.length - 12] = 2;
    Files.write(file, later);

    assertThatThrownBy(() -> KeyMap.open(file)).hasMessageContaining("format version 2");
  }

  @Test
  void readingChangesNothingAndOutlastsARepublishing() throws Exception {
    work.publish("", "sk,id", "1,a");
    byte[] published = Files.readAllBytes(file);

    try (Finder old = KeyMap.open(file).finder()) {
      assertThat(old.current("a")).contains(1L);
      assertThat(file).hasBinaryContent(published);
      work.publish("", "sk,id", "2,a");
      assertThat(old.current("a")).contains(1L);
    }
    assertThat(work.keysOf("", "id", "a")).containsExactly("2");
  }

  private void publish() throws IOException {
    work.write("dim.csv", DIMENSION);
    work.succeed(
        "keymap dim.csv -k id,shop,opened --surrogate sk --key-ignore-case --to dim.keymap");
  }

  private void unpackVersionOne() throws IOException {
    try (InputStream packed =
        new GZIPInputStream(getClass().getResourceAsStream("/version-1.keymap.gz"))) {
      Files.copy(packed, file);
    }
  }

  private Map<String, String> readWithChronicle() throws IOException {
    Map<String, String> entries = new TreeMap<>();
    try (ChronicleMap<byte[], byte[]> map =
        ChronicleMap.of(byte[].class, byte[].class).createPersistedTo(file.toFile())) {
      map.forEach((key, entry) -> entries.put(Arrays.toString(key), Arrays.toString(entry)));
    }
    return entries;
  }
}
