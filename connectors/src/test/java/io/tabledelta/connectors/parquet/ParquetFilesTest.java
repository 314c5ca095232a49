package io.tabledelta.connectors.parquet;

import static io.tabledelta.connectors.format.BinaryFixtures.assertSurvivesDamage;
import static io.tabledelta.connectors.format.BinaryFixtures.columns;
import static io.tabledelta.connectors.format.BinaryFixtures.copy;
import static io.tabledelta.connectors.format.BinaryFixtures.fixture;
import static io.tabledelta.connectors.format.BinaryFixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetFilesTest {
  private static final String FLAT =
      """
      select i, hash(i) u64, (i % 256)::utinyint u8, (hash(i) % 4294967296)::uinteger u32,
        (i % 200 - 100)::tinyint i8, (hash(i) >> 1)::bigint * (1 - i % 2 * 2) wild, i % 3 = 0 flag,
        if(i % 11 = 0 or i between 900 and 1400, null, i % 300) sparse, null::integer "nothing",
        (i / 7)::float f, if(i = 5, 'nan'::double, i / 7) d, (i / 8 - 99)::decimal(9, 3) d9,
        (i * -1e7)::decimal(18, 4) d18, (i - 50)::decimal(38, 2) * if(i % 2, 1, 10::hugeint ** 25)::hugeint d38,
        if(i = 1, '-infinity', date '1960-01-01' + i::integer) "day", time '01:02:03.456789' + to_seconds(i) clock,
        if(i = 2, 'infinity', if(i = 3, '-infinity', timestamp '1969-12-31' + to_microseconds(i * 99999999))) moment,
        make_timestamp_ns(i * 1000003) nanos, to_timestamp(i) zoned, md5(i::text)::uuid id,
        nullif('é' || i, 'é7') "name", repeat('ü', i % 100) || i long, ['a', '', null][i % 3 + 1] coded,
        unhex(md5(i::text)) bytes, json_object('k', i) doc
      """;
  private static final String NESTED =
      """
      , if(i % 5 = 0, null, range(i % 4)) list, [[i, null], [], null] lists,
        if(i % 6 = 0, null, {'a': i, 'b': if(i % 4 = 0, null, {'c': ['x"', null], 'd': date '2024-01-02'})}) struct,
        if(i % 3 = 0, map {}, map {'k': [{'v': i}], 'l': null}) map
      """;

  private static DuckDBConnection duckDb;
  @TempDir private Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    query("set TimeZone = 'UTC'");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  /** The first column of the result, if there is one. */
  private static List<String> query(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = duckDb.createStatement()) {
      if (statement.execute(sql)) {
        try (ResultSet rows = statement.getResultSet()) {
          while (rows.next()) {
            values.add(rows.getString(1));
          }
        }
      }
    }
    return values;
  }

  private Path write(String select, int rows, String options) throws SQLException {
    Path file = folder.resolve("duck.parquet");
    query("copy (%s from range(%d) t(i)) to '%s' (%s)".formatted(select, rows, file, options));
    return file;
  }

  private static void assertReadAsByDuckDb(Path file, int batchRows) throws SQLException {
    assertReadAs(file, batchRows, "read_parquet('" + file + "')");
  }

  /** DuckDB casts the text of each of our cells to its own type, and compares. */
  private static void assertReadAs(Path file, int batchRows, String expected) throws SQLException {
    List<List<String>> columns = columns(ParquetFiles.table(file), batchRows);
    query("create or replace table theirs as from " + expected);
    List<String> types = query("select column_type from (describe theirs)");
    assertThat(columns).hasSameSizeAs(types);
    assertThat(query("select count(*) from theirs"))
        .containsExactly("" + columns.getFirst().size());
    for (int c = 0; c < types.size(); c++) {
      query("create or replace table ours (cell text)");
      try (DuckDBAppender appender = duckDb.createAppender("ours")) {
        for (String cell : columns.get(c)) {
          appender.beginRow().append(cell).endRow();
        }
      }
      String type = types.get(c);
      String cell =
          type.matches(".*[\\])]") && !type.matches("DECIMAL.*\\)") ? "cell::json" : "cell";
      String value = type.equals("BLOB") ? "unhex(cell[3:])" : "cast(" + cell + " as " + type + ")";
      assertThat(
              query(
                  "select cell from theirs positional join ours where #%d is distinct from %s limit 3"
                      .formatted(c + 1, value)))
          .as("column %d, %s", c + 1, type)
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"compression snappy, row_group_size 2048", "compression zstd, parquet_version v2"})
  void readsEveryTypeAsDuckDbDoes(String options) throws SQLException {
    assertReadAsByDuckDb(write(FLAT + NESTED, 3000, options), 700);
  }

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "gzip", "brotli", "lz4_raw"})
  void readsEveryCodecInSplitsThatShareAPage(String codec) throws SQLException {
    assertReadAsByDuckDb(write("select i, 'x' || i % 9", 500, "compression " + codec), 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-dictionaries", "v2-deltas", "v2-checksums"})
  void readsBatchesThatSpanPages(String name) throws SQLException {
    assertReadAsByDuckDb(fixture(name + ".parquet"), 25);
  }

  private static Path shared(String name) {
    Path file =
        Path.of(System.getProperty("tabledelta.root"))
            .resolveSibling("shared/data/parquet/" + name);
    assumeTrue(Files.exists(file) || System.getenv("CI") != null);
    return file;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltypes_dictionary",
        "alltypes_plain",
        "byte_array_decimal",
        "byte_stream_split.zstd",
        "fixed_length_decimal",
        "int32_decimal",
        "lz4_raw_compressed",
        "nested_lists.snappy"
      })
  void readsTheFormatsOwnExamples(String name) throws SQLException {
    assertReadAsByDuckDb(shared(name + ".parquet"), Batch.MAX_ROWS);
  }

  @Test
  void readsDeltasOfEveryBitWidth() throws SQLException {
    String expected = "read_csv('" + shared("delta_binary_packed_expect.csv") + "')";
    assertReadAs(shared("delta_binary_packed.parquet"), 64, expected);
  }

  @Test
  void int96KeepsNanosecondsOrDistantYears() {
    assertThat(columns(ParquetFiles.table(fixture("int96.parquet")), 9))
        .hasToString(
            "[[1970-01-01 00:00:00.000000001, 1969-12-31 23:59:59.999999999], [9999-12-31 01:02:03.000004, null], [1.5, null], [null, null]]");
    assertThat(columns(ParquetFiles.table(shared("int96_from_spark.parquet")), 9).getFirst())
        .containsExactly(
            "2024-01-01 20:34:56.123456Z",
            "2024-01-01 01:00:00Z",
            "9999-12-31 03:00:00Z",
            "2024-12-30 23:00:00Z",
            null,
            "+290000-12-30 23:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 2500})
  void duckDbReadsWhatIsWrittenAsItWroteIt(int batchRows) throws SQLException {
    Path original = write(FLAT, 6000, "compression snappy");
    Path written = folder.resolve("written.parquet");
    copy(ParquetFiles.table(original), written, batchRows);
    assertThat(schema(ParquetFiles.table(written))).isEqualTo(schema(ParquetFiles.table(original)));
    assertThat(
            query(
                "select count(*) from (from '%s' intersect all from '%s')"
                    .formatted(original, written)))
        .containsExactly("6000");
    assertThat(columns(ParquetFiles.table(written), 4096))
        .isEqualTo(columns(ParquetFiles.table(original), 4096));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 300_000})
  void writesNoRowsOrManyRowGroups(int rows) throws SQLException {
    Path written = folder.resolve("written.parquet");
    copy(ParquetFiles.table(write("select i", rows, "compression snappy")), written, 4096);
    assertThat(query("select count_if(i = file_row_number) from read_parquet('" + written + "')"))
        .containsExactly(rows == 0 ? null : "" + rows);
  }

  @Test
  void aColumnOfNoTypeIsText() {
    assertThat(schema(ParquetFiles.table(fixture("int96.parquet"))).fields().getLast().type())
        .isEqualTo(ColumnType.TEXT);
  }

  @Test
  void typesThatParquetLacksComeBack() {
    Schema schema =
        Schema.of(
            new Field("end", ColumnType.timestamp(7)),
            new Field("second", ColumnType.timestamp(0)),
            new Field("code", ColumnType.fixedText(4)),
            new Field("number", ColumnType.ANY_DECIMAL));
    Path file = folder.resolve("types.parquet");
    try (Run run = Run.withDefaults();
        TableWriter writer = ParquetFiles.writer(file, schema, run)) {
      Rows rows = Rows.empty(schema, run.allocator());
      Values.add(rows.column(0), LocalDateTime.parse("9999-12-31T23:59:59.9999999"));
      Values.add(rows.column(1), LocalDateTime.parse("1969-12-31T23:59:59"));
      Values.add(rows.column(2), "k9");
      Values.add(rows.column(3), Double.NaN);
      writer.prepare(rows).run();
      writer.finish();
    }
    assertThat(schema(ParquetFiles.table(file))).isEqualTo(schema);
    assertThat(columns(ParquetFiles.table(file), 9))
        .hasToString("[[9999-12-31 23:59:59.999999900], [1969-12-31 23:59:59], [k9], [NaN]]");
  }

  @Test
  void aFileWithIntervalsOrListsIsNotRewritten() throws SQLException {
    Path spans =
        write("select i, interval '14 months 2 days 3.5 seconds' span", 1, "compression snappy");
    assertThat(columns(ParquetFiles.table(spans), 9).getLast()).containsExactly("P14M2DT3.5S");
    assertThatThrownBy(() -> ParquetFiles.table(spans).requireRewritable())
        .hasMessageContaining("\"span\"");
    assertThatThrownBy(() -> ParquetFiles.table(fixture("v2-deltas.parquet")).requireRewritable())
        .hasMessageContaining("\"tags\"");
    ParquetFiles.table(fixture("int96.parquet")).requireRewritable();
  }

  @Test
  void closedBatchesGiveTheirMemoryBack() throws SQLException {
    Path file = write("select i", 40_960, "row_group_size 2048");
    try (Run run = Run.withDefaults();
        TableReader reader = ParquetFiles.table(file).open(run)) {
      int[] only = {0};
      Cells[] cells = Rows.empty(reader.schema(), run.allocator()).columns();
      for (Split split : reader.splits(only)) {
        split.scan(
            batch -> {
              batch.read(only, cells);
              batch.close();
            });
      }
      assertThat(run.allocator().used()).isBetween(8L * 2048, 8L * 40_960 / 4);
    }
  }

  @Test
  void aFileThatChangesWhileOpenIsNoticed() throws IOException, SQLException {
    Path file = write("select i", 1, "compression snappy");
    try (Run run = Run.withDefaults();
        TableReader reader = ParquetFiles.table(file).open(run)) {
      reader.verifyUnchanged();
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      assertThatThrownBy(reader::verifyUnchanged).hasMessageContaining("changed while");
    }
  }

  @Test
  void aPageThatFailsItsChecksumIsRefused() throws IOException {
    byte[] bytes = Files.readAllBytes(fixture("v2-checksums.parquet"));
    bytes[50] ^= 1;
    Path file = Files.write(folder.resolve("flipped.parquet"), bytes);
    assertThatThrownBy(() -> columns(ParquetFiles.table(file), 9))
        .hasMessageContainingAll("\"id\"", "checksum");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-dictionaries", "v2-deltas", "int96"})
  void damageGivesAnErrorOrAnAnswer(String name) throws IOException {
    assertSurvivesDamage(fixture(name + ".parquet"), folder, ParquetFiles::table);
  }
}
