package io.tabledelta.connectors.arrow;

import static io.tabledelta.connectors.format.BinaryFixtures.assertSurvivesDamage;
import static io.tabledelta.connectors.format.BinaryFixtures.columns;
import static io.tabledelta.connectors.format.BinaryFixtures.copy;
import static io.tabledelta.connectors.format.BinaryFixtures.fixture;
import static io.tabledelta.connectors.format.BinaryFixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.arrow.ArrowRows;
import io.tabledelta.arrow.ArrowTables;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowFilesTest {
  private static final String LAYOUTS =
      """
      nothing text [null, null, null]
      u8 int16 [255, null, 0]
      u64 decimal(20,0) [18446744073709551615, null, 7]
      half float [1.5, null, -2.0]
      d256 decimal(50,1) [-10000000000000000000000000000000000000000.0, null, 1.0]
      date64 date [1969-12-31, null, 2024-02-29]
      zoned instant(0) [1970-01-01 00:00:01Z, null, 1969-12-31 23:59:59Z]
      span other [PT1.5S, null, PT0S]
      interval other [P1M2DT0.000000003S, null, P1D]
      large text [é, null, ]
      view text [short, null, longer than twelve bytes]
      fixed binary [0x6162, null, 0xff00]
      uuid uuid [00010203-0405-0607-0809-0a0b0c0d0e0f, null, ffffffff-ffff-ffff-ffff-ffffffffffff]
      coded text [b, null, b]
      runs text [x, x, null]
      list json [["a\\"",null], null, []]
      listView json [[1,2], null, [3]]
      pair json [[1.5,"NaN"], null, [0.0,1.0]]
      struct json [{"d":"2024-01-02","b":true}, null, {"d":null,"b":false}]
      map json [{"1":"a","2":null}, null, {}]
      union json [{"n":1}, {"t":"1"}, {"n":null}]
      """;

  @TempDir private Path folder;

  private static List<String> describe(Table table) {
    List<List<String>> columns = columns(table, 2);
    var fields = schema(table).fields();
    return IntStream.range(0, fields.size())
        .mapToObj(c -> fields.get(c).name() + " " + fields.get(c).type() + " " + columns.get(c))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"layouts.arrow", "lz4.arrow", "zstd.arrows"})
  void readsEveryLayout(String name) {
    assertThat(describe(ArrowFiles.table(fixture(name))))
        .containsExactlyElementsOf(LAYOUTS.lines().toList());
  }

  @Test
  void readsTheSameLayoutsFromVectors() throws IOException {
    try (BufferAllocator allocator = ArrowRows.newAllocator();
        ArrowFileReader reader =
            new ArrowFileReader(Files.newByteChannel(fixture("layouts.arrow")), allocator)) {
      reader.loadNextBatch();
      Table table = ArrowTables.of(List.of(reader.getVectorSchemaRoot()), reader);
      assertThat(describe(table)).containsExactlyElementsOf(LAYOUTS.lines().toList());
    }
  }

  @Test
  void dictionariesGrowAndAreReplacedAlongAStream() {
    assertThat(columns(ArrowFiles.table(fixture("dictionaries.arrows")), 9).getFirst())
        .containsExactly("a", "a", "b", "a", "z", "z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy.arrow", "copy.arrows"})
  void whatIsWrittenReadsBack(String name) {
    Path file = folder.resolve(name);
    copy(ArrowFiles.table(fixture("layouts.arrow")), file, 2);
    assertThat(describe(ArrowFiles.table(file)))
        .containsExactlyElementsOf(LAYOUTS.lines().toList());
    ArrowFiles.table(file).requireRewritable();
  }

  @Test
  void readsNarrowDecimals() {
    assertThat(columns(ArrowFiles.table(fixture("dictionaries.arrows")), 9).getLast())
        .startsWith("-1.25", null);
  }

  @Test
  void aFileWithDurationsIsNotRewritten() {
    assertThatThrownBy(() -> ArrowFiles.table(fixture("layouts.arrow")).requireRewritable())
        .hasMessageContaining("\"span\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"layouts.arrow", "dictionaries.arrows"})
  void damageGivesAnErrorOrAnAnswer(String name) throws IOException {
    assertSurvivesDamage(fixture(name), folder, ArrowFiles::table);
  }
}
