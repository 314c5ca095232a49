package io.tabledelta.connectors.parquet;

import static io.tabledelta.connectors.format.BinaryFixtures.fixture;
import static io.tabledelta.connectors.format.BinaryFixtures.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.TableDelta;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Undecoded;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages are decoded late, compared as they are stored, and given back early. */
class LazyPagesTest {
  /** A column of every layout, from a number that may be NULL. */
  private static final String LAYOUTS =
      """
      select v, v::integer small, v % 2 = 0 flag, repeat('é', v % 5) || (v // 3) "text",
        md5(v::text)::uuid id, ['', 'a', 'the longest of the three'][v % 3 + 1] coded,
        (v % 9)::decimal(38, 2) wide, date '2024-01-01' + (v % 300)::integer "day"
      """;

  private static Connection duckDb;
  @TempDir private Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  private Path write(String name, String query, String options) throws SQLException {
    Path file = folder.resolve(name);
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("copy (%s) to '%s' (format parquet, %s)".formatted(query, file, options));
    }
    return file;
  }

  private Path layouts(String name, String value, String options) throws SQLException {
    return write(name, LAYOUTS + "from (select " + value + " v from range(3000) t(i))", options);
  }

  private record Scanned(TableReader reader, List<Batch> batches, Run run)
      implements AutoCloseable {
    static Scanned of(Path file, Run run) {
      TableReader reader = ParquetFiles.table(file).open(run);
      List<Batch> batches = new ArrayList<>();
      reader.splits(reader.schema().allColumns()).forEach(split -> split.scan(batches::add));
      return new Scanned(reader, batches, run);
    }

    Cells read(int batch, int column) {
      Cells cells = new Cells(reader.schema().field(column).type(), run.allocator());
      batches.get(batch).read(new int[] {column}, new Cells[] {cells});
      return cells;
    }

    @Override
    public void close() {
      reader.close();
    }
  }

  /** Compares stretches both ways, and returns the share that needed no decoding into cells. */
  private static double compareAsCellsDo(Path left, Path right, int batchRows) {
    Random random = new Random(1);
    int told = 0;
    int asked = 0;
    try (Run run = run(batchRows);
        Scanned ours = Scanned.of(left, run);
        Scanned theirs = Scanned.of(right, run)) {
      for (int trial = 0; trial < 400; trial++) {
        int column = random.nextInt(ours.reader.schema().size());
        int batch = random.nextInt(Math.min(ours.batches.size(), theirs.batches.size()));
        Undecoded stored = ours.batches.get(batch).undecoded(column);
        if (stored == null) {
          continue;
        }
        int size = Math.min(ours.batches.get(batch).size(), theirs.batches.get(batch).size());
        int row = random.nextInt(size);
        int otherRow = Math.max(0, row - 3 * random.nextInt(2));
        int count = 1 + random.nextInt(size - row);
        boolean[] unlike = new boolean[batchRows];
        Undecoded other = requireNonNull(theirs.batches.get(batch).undecoded(column));
        asked++;
        if (stored.markUnlike(row, other, otherRow, count, unlike)) {
          Cells cells = ours.read(batch, column);
          Cells otherCells = theirs.read(batch, column);
          boolean[] expected = new boolean[batchRows];
          for (int i = 0; i < count; i++) {
            expected[row + i] = !cells.identical(row + i, otherCells, otherRow + i);
          }
          assertThat(unlike).as("trial %d, column %d", trial, column).isEqualTo(expected);
          told++;
        }
      }
    }
    return (double) told / asked;
  }

  @ParameterizedTest
  @CsvSource({"v1, 0", "v1, 1", "v2, 0", "v2, 1"})
  void storedValuesCompareAsTheirCellsDo(String version, int shift) throws SQLException {
    String options = "parquet_version " + version + ", row_group_size 2048, compression ";
    String sparse = "if(hash(j) % 17 = 0 or j between 900 and 1000, null, j)";
    String changed =
        "case hash(i, 1) % 40 when 0 then null when 1 then i + 1 else " + sparse + " end";
    Path right = layouts("right", sparse.replace("j", "i"), options + "zstd");
    Path left =
        layouts("left", changed.replace("j", "abs(i - " + 3 * shift + ")"), options + "snappy");
    Path dense = layouts("dense", "i", options + "snappy");
    assertThat(compareAsCellsDo(left, right, 700)).isEqualTo(1);
    assertThat(compareAsCellsDo(dense, left, 700)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-dictionaries", "v2-deltas"})
  void stretchesMaySpanPages(String name) {
    Path file = fixture(name + ".parquet");
    assertThat(compareAsCellsDo(file, file, 25)).isGreaterThan(0.5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-dictionaries", "layouts"})
  void codesStandForTheCells(String name) throws SQLException {
    Path path =
        name.equals("layouts")
            ? layouts(name, "nullif(i % 50, 7)", "row_group_size 2048")
            : fixture(name + ".parquet");
    int coded = 0;
    try (Run run = run(25);
        Scanned file = Scanned.of(path, run)) {
      for (int batch = 0; batch < file.batches.size(); batch++) {
        for (int column : file.reader.schema().allColumns()) {
          int[] codes = new int[25];
          Undecoded stored = file.batches.get(batch).undecoded(column);
          Batch dictionary = stored == null ? null : stored.readCodes(codes);
          if (dictionary != null) {
            Cells cells = file.read(batch, column);
            Cells entries = new Cells(cells.type(), run.allocator());
            dictionary.read(new int[] {0}, codes, 0, cells.size(), new Cells[] {entries});
            assertThat(cells.findDifferent(entries, codes)).isZero();
            coded++;
          }
        }
      }
    }
    assertThat(coded).isPositive();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 25, 100, 4096})
  void theListedRowsAreThoseWithAValue(int batchRows) throws SQLException {
    Path path =
        write("few", "select if(hash(i) % 4 = 0, i, null) v from range(3000) t(i)", "codec snappy");
    try (Run run = run(batchRows);
        Scanned file = Scanned.of(path, run)) {
      for (int batch = 0; batch < file.batches.size(); batch++) {
        Cells cells = file.read(batch, 0);
        int[] present =
            IntStream.range(0, cells.size()).filter(row -> !cells.isNull(row)).toArray();
        int[] listed = new int[present.length];
        Undecoded stored = file.batches.get(batch).undecoded(0);

        assertThat(stored.listPresent(present.length - 1, listed)).isEqualTo(-1);
        assertThat(stored.listPresent(present.length, listed)).isEqualTo(present.length);
        assertThat(listed).isEqualTo(present);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1000})
  void shuffledRowsDifferByTheirEntries(int dictionarySize) throws SQLException {
    String query =
        "select i, ['', 'a', repeat('b', 40000), null][%s %% 4 + 1] v from range(400) t(i)";
    Path older = write("old", query.formatted("i"), "string_dictionary_page_size_limit 1000000");
    Path newer =
        write(
            "new",
            query.formatted("(i + if(i < 100, i % 3 + 1, 0))") + " order by hash(i)",
            "dictionary_size_limit " + dictionarySize);
    assertThat(changedRows(older, newer)).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 9, 200})
  void shuffledRowsDifferByTheirFewValues(int presentIn) throws SQLException {
    String query =
        "select i, if(i %% %d = 0, %s, null) n, if(%s, repeat('b', i), null) v from range(400) t(i)";
    Path older =
        write("old", query.formatted(presentIn, "i", "i % 5 = 0"), "dictionary_size_limit 0");
    Path newer =
        write(
            "new",
            query.formatted(presentIn, "if(i = 0, 1, i)", "i % 5 = if(i < 300, 0, 1)")
                + " order by hash(i)",
            "dictionary_size_limit 0");
    assertThat(changedRows(older, newer)).isEqualTo(41);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "0, 1000", "1000, 1000"})
  void shuffledRowsDifferByTheirStoredBytes(int oldEntries, int newEntries) throws SQLException {
    String query =
        "select i, md5(v::text)::uuid id, (w / 8)::decimal(38, 3) wide from (select i, nullif(%s %% 50, 7) v, nullif(%s %% 50, 9) - 25 w from range(400) t(i))";
    Path older = write("old", query.formatted("i", "i"), "dictionary_size_limit " + oldEntries);
    Path newer =
        write(
            "new",
            query.formatted("if(i < 60, i + 1, i)", "if(i >= 360, i + 1, i)") + " order by hash(i)",
            "dictionary_size_limit " + newEntries);
    assertThat(changedRows(older, newer)).isEqualTo(100);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [i, 1]                       | [i, 1]                         | 0
          [i::int, 1]                  | [i::bigint, 1]                 | 0
          {a: i, b: 'x'}               | {b: 'x', a: i}                 | 0
          map{'a': i, 'b': 1}          | map{'b': 1, 'a': i}            | 0
          [repeat('x', i * 100)]       | [repeat('x', i * 100)]         | 0
          {a: i}                       | {b: i}                         | 400
          [(i + 1)::decimal(9, 0)]     | [((i + 1) / 10)::decimal(9, 1)] | 400
          [[i], [1]]                   | [[i, 1]]                       | 400
          {a: [i], b: []::bigint[]}    | {a: []::bigint[], b: [i]}      | 400
          []::bigint[]                 | [null]::bigint[]               | 400
          {a: null::int}               | if(i < 0, {a: 1}, null)        | 400
          [repeat('x', i * 100), 'a']  | [repeat('x', i * 100), 'b']    | 400
          """)
  void nestedValuesDifferAsTheirJsonDoes(String older, String newer, int changed)
      throws SQLException {
    String query = "select i, %s v from range(400) t(i) order by %s";
    Path first = write("old", query.formatted(older, "i"), "codec snappy");
    for (String order : List.of("i", "hash(i)")) {
      Path second = write("new", query.formatted(newer, order), "codec snappy");
      assertThat(changedRows(first, second)).isEqualTo(changed);
    }
  }

  @Test
  void equalBytesOfAnotherScaleAreAnotherValue() throws IOException, SQLException {
    Files.createDirectory(folder.resolve("old"));
    Files.createDirectory(folder.resolve("new"));
    String query = "select i, (i / %d)::decimal(38, %d) wide from range(%d, %d) t(i) order by %s";
    String options = "compression snappy";
    write("old/a.parquet", query.formatted(1, 2, 1, 101, "i"), options);
    write("new/a.parquet", query.formatted(1, 2, 1, 101, "hash(i)"), options);
    write("old/b.parquet", query.formatted(1, 2, 101, 301, "i"), options);
    write("new/b.parquet", query.formatted(1, 2, 101, 201, "hash(i)"), options);
    write("new/c.parquet", query.formatted(10, 3, 201, 301, "hash(i)"), options);
    Table older = Tables.open(folder.resolve("old").toString());
    Table newer = Tables.open(folder.resolve("new").toString());
    assertThat(TableDelta.diff(older, newer).key("i").run().count(ChangeKind.CHANGED_TYPE1))
        .isEqualTo(100);
  }

  @Test
  void theFilesOfAFolderAreComparedByTheirOwnColumns() throws IOException, SQLException {
    Files.createDirectory(folder.resolve("old"));
    Files.createDirectory(folder.resolve("new"));
    String options = "compression snappy";
    write("old/a.parquet", "select i, i a, 0::bigint b from range(100) t(i)", options);
    write("new/a.parquet", "select i, i a, 0::bigint b from range(100) t(i)", options);
    write("old/b.parquet", "select i, i a, 0::bigint b from range(100, 200) t(i)", options);
    write("new/b.parquet", "select i, i b, 0::bigint a from range(100, 200) t(i)", options);
    Table older = Tables.open(folder.resolve("old").toString());
    Table newer = Tables.open(folder.resolve("new").toString());
    assertThat(TableDelta.diff(older, newer).key("i").run().count(ChangeKind.CHANGED_TYPE1))
        .isEqualTo(100);
  }

  private static long changedRows(Path older, Path newer) {
    return TableDelta.diff(ParquetFiles.table(older), ParquetFiles.table(newer))
        .key("i")
        .run()
        .count(ChangeKind.CHANGED_TYPE1);
  }

  @Test
  void unlikeEncodingsAreLeftToTheCells() throws SQLException {
    Path coded = layouts("coded", "i % 50", "parquet_version v1");
    Path plain = layouts("plain", "i % 50", "parquet_version v2, dictionary_size_limit 0");
    assertThat(compareAsCellsDo(coded, plain, 700)).isLessThan(0.5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "['a', 'b'][i % 2 + 1] | ['a', 'c'][i % 2 + 1]",
        "(i % 2 * -1)::integer | (i % 2 * 4294967295)::uinteger",
        "(i % 2)::decimal(9, 1) | (i % 2 / 10)::decimal(9, 2)"
      })
  void equalBytesMayHoldOtherValues(String older, String newer) throws SQLException {
    Path[] files = new Path[2];
    for (int side = 0; side < files.length; side++) {
      String query = "select i, " + (side == 0 ? older : newer) + " v from range(100) t(i)";
      files[side] = write("side" + side, query, "compression snappy");
    }
    assertThat(changedRows(files[0], files[1])).isEqualTo(50);
  }

  @Test
  void identicalPagesAreNotDecompressed() throws IOException, SQLException {
    Path file = layouts("file", "nullif(i, 7)", "compression zstd");
    try (Run run = run(700);
        Scanned ours = Scanned.of(file, run);
        Scanned theirs = Scanned.of(Files.copy(file, folder.resolve("copy")), run)) {
      boolean[] unlike = new boolean[700];
      for (int column : ours.reader.schema().allColumns()) {
        Undecoded other = requireNonNull(theirs.batches.get(1).undecoded(column));
        Undecoded stored = requireNonNull(ours.batches.get(1).undecoded(column));
        assertThat(stored.markUnlike(5, other, 5, 600, unlike)).isTrue();
      }
      assertThat(unlike).containsOnly(false);
      assertThat(run.allocator().used()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void damageIsBlamedOnItsOwnFile(boolean isOld) throws IOException, SQLException {
    String query = "select i, 'text ' || i v from range(100) t(i)";
    Path sound = write("sound", query, "compression uncompressed");
    String bytes = Files.readString(sound, ISO_8859_1).replace("text 50", "textÿ50");
    Path damaged = Files.writeString(folder.resolve("damaged"), bytes, ISO_8859_1);
    Path older = isOld ? damaged : sound;
    Path newer = isOld ? sound : damaged;
    assertThatThrownBy(() -> changedRows(older, newer))
        .hasMessageContainingAll("\"v\" of " + damaged, "UTF-8");
  }

  /** The views of a batch in use must outlive whatever is done with the batches around it. */
  @Test
  void releasedBatchesAreReadAgainAndSpareTheOthers() throws SQLException {
    String query = "select 'row ' || i, 'code ' || i // 700 from range(8192) t(i)";
    try (Run run = run(500);
        Scanned file = Scanned.of(write("file", query, "row_group_size 2048"), run)) {
      List<Integer> firsts = new ArrayList<>(List.of(0));
      file.batches.forEach(batch -> firsts.add(firsts.getLast() + batch.size()));
      Random random = new Random(1);
      for (int trial = 0; trial < 40; trial++) {
        int batch = random.nextInt(file.batches.size());
        Cells rows = file.read(batch, 0);
        Cells codes = file.read(batch, 1);
        for (int other = 0; other < file.batches.size(); other++) {
          if (other != batch) {
            file.read(other, random.nextInt(2));
            file.batches.get(other).release();
          }
        }
        for (int row = 0; row < rows.size(); row++) {
          int number = firsts.get(batch) + row;
          assertThat(rows.string(row) + codes.string(row))
              .isEqualTo("row " + number + "code " + number / 700);
        }
        file.batches.get(batch).release();
      }
    }
  }
}
