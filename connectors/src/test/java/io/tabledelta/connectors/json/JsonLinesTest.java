package io.tabledelta.connectors.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tabledelta.TableDelta;
import io.tabledelta.column.Batch;
import io.tabledelta.connectors.format.BinaryFixtures;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scanner, against Jackson. */
class JsonLinesTest {
  private static final JsonMapper JACKSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .build();

  private static final int[] CHARACTERS = "ab \"\\/\n\t\0{}:,é篮😀".codePoints().toArray();

  @TempDir Path folder;

  private final Random random = new Random(1);

  private Table save(String name, String text) throws IOException {
    return JsonLines.table(Files.writeString(folder.resolve(name), text), ReadOptions.DEFAULTS);
  }

  private String text() {
    int[] points =
        random.ints(random.nextInt(30), 0, CHARACTERS.length).map(i -> CHARACTERS[i]).toArray();
    return new String(points, 0, points.length);
  }

  @Test
  void readsWhatJacksonWritesAcrossSplitsWithANameThatComesLast() throws IOException {
    List<String> texts = Stream.generate(this::text).limit(40_000).toList();
    StringBuilder plain = new StringBuilder();
    StringBuilder escaped = new StringBuilder();
    for (int id = 0; id < texts.size(); id++) {
      Map<String, Object> row = new TreeMap<>(Map.of("id", id, "text", texts.get(id)));
      plain.append(JACKSON.writeValueAsString(row)).append("\r\n");
      escaped
          .append(JACKSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(row))
          .append('\n');
    }
    Table older = save("plain.jsonl", plain + "{\"late\":1,\"id\":-1}");
    Table newer = save("escaped.jsonl", "{\"id\":-1,\"text\":null,\"late\":2}\n" + escaped);
    List<List<String>> columns = BinaryFixtures.columns(older, Batch.MAX_ROWS);
    assertThat(columns.get(1).subList(0, texts.size())).isEqualTo(texts);
    assertThat(columns.get(2).getLast()).isEqualTo("1");
    Summary summary = TableDelta.diff(older, newer).key("id").run();
    assertThat(summary.count(ChangeKind.UNCHANGED)).isEqualTo(texts.size());
    assertThat(summary.count(ChangeKind.CHANGED_TYPE1)).isEqualTo(1);
  }

  @Test
  void acceptsADamagedLineOnlyIfJacksonDoes() throws IOException {
    String sound = "{\"a\":-10.5e+2,\"b\":[true,{\"c\":null},[]],\"d\":\"x\\n\\u00e9\",\"e\":0}";
    for (int at = 1; at < sound.length(); at++) {
      for (String change : List.of("", "\"", ",", "}", "]", "0", "\\", " ", ".", "a")) {
        String line = sound.substring(0, at) + change + sound.substring(at + 1);
        assertThat(accepts(save("line.jsonl", line))).as(line).isEqualTo(jacksonAccepts(line));
      }
    }
  }

  /** Lines that repeat the first one's members take a path of their own, but not at the end. */
  @Test
  void readsADamagedLineAlikeAfterASoundOne() throws IOException {
    String sound =
        "{\"a\":-10.5,\"a name of over a block\": false,\"c\":\"a text of two blocks, é\\n\\u00e9\","
            + "\"d\":123456789012345678,\"e\":null,\"f\":true,\"g\":0.12345678901234567890123}";
    for (int at = 1; at < sound.length(); at++) {
      for (String change :
          List.of("", "\"", ",", "}", "0", "00", "\\", " ", ".", "e1", "\t", "c")) {
        String line = sound.substring(0, at) + change + sound.substring(at + 1);
        assertThat(outcome(sound + "\n" + line + "\n".repeat(99)))
            .as(line)
            .isEqualTo(outcome(sound.replace("{", "{  ") + "\n" + line));
      }
    }
  }

  @Test
  void checksEveryByteOfATextBeyondLatin() throws IOException {
    String sound = "{\"a\":\"Москва, 東京都 😀😀 القاهرة\",\"b\":1}\n";
    int length = sound.getBytes(UTF_8).length;
    for (int at = 0; at < length - 1; at++) {
      for (int change : new int[] {'"', '\\', '\t', 'a', 0x80, 0xA2, 0xC0, 0xDC, 0xED, 0xFF}) {
        byte[] regular = (sound + sound + "\n".repeat(99)).getBytes(UTF_8);
        byte[] irregular = (sound.replace("{", "{ ") + sound).getBytes(UTF_8);
        regular[length + at] = (byte) change;
        irregular[length + 1 + at] = (byte) change;
        assertThat(outcome(regular)).as("%x at %d", change, at).isEqualTo(outcome(irregular));
      }
    }
  }

  private String outcome(String text) throws IOException {
    return outcome(text.getBytes(UTF_8));
  }

  private String outcome(byte[] text) throws IOException {
    try {
      Table table =
          JsonLines.table(Files.write(folder.resolve("lines.jsonl"), text), ReadOptions.DEFAULTS);
      return BinaryFixtures.schema(table) + " " + BinaryFixtures.columns(table, 2);
    } catch (TableDeltaException e) {
      return e.getMessage();
    }
  }

  private static boolean accepts(Table table) {
    try {
      return !BinaryFixtures.columns(table, 1).isEmpty();
    } catch (TableDeltaException e) {
      assertThat(e).hasMessageContaining("line 1");
      return false;
    }
  }

  private static boolean jacksonAccepts(String line) {
    try {
      return JACKSON.readTree(line).isObject();
    } catch (JsonProcessingException _) {
      return false;
    }
  }
}
