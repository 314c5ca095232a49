package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import de.siegmar.fastcsv.reader.CsvRecord;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Progress;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scanner against FastCSV, with splits that fall at every byte. */
class ScannerTest {
  private static final String UNSET = "unset";
  private static final String[] PIECES = {
    "a",
    "b",
    "12345678",
    "é",
    "漢",
    "😀",
    "\"",
    "\"",
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\u000b",
    "\0",
    "#",
    "-"
  };

  @Tag("slow")
  @Property(tries = 60, seed = "11")
  void readsWhatFastCsvReads(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    char delimiter = ",;\t|".charAt(random.nextInt(4));
    char quote = random.nextInt(3) == 0 ? '\'' : '"';
    String text =
        document(random, delimiter).replace('"', quote).replace('#', quote == '"' ? '#' : '"');
    List<List<String>> expected;
    try (var reference =
        de.siegmar.fastcsv.reader.CsvReader.builder()
            .fieldSeparator(delimiter)
            .quoteCharacter(quote)
            .ofCsvRecord(text)) {
      expected = reference.stream().skip(1).map(CsvRecord::getFields).toList();
    }
    Path file = Files.writeString(Files.createTempFile("scanner", ".csv"), text);
    try {
      for (int splitBytes : new int[] {1, 2, 3, 5, 8, 13, 64, 1 << 20}) {
        assertThat(read(file, delimiter, quote, splitBytes))
            .as("%s in splits of %d", text, splitBytes)
            .isEqualTo(expected);
      }
    } finally {
      Files.delete(file);
    }
  }

  @Property(tries = 200, seed = "12")
  void findsEveryCellInWhichTwoRecordsDiffer(@ForAll long seed) {
    Random random = new Random(seed);
    int columns = 1 + random.nextInt(20);
    String[] older = new String[columns];
    String[] newer = new String[columns];
    Arrays.setAll(older, _ -> field(random, ",", false));
    Arrays.setAll(newer, c -> random.nextInt(5) == 0 ? field(random, ",", false) : older[c]);
    try (Allocator allocator = new Allocator()) {
      Cells[] oldCells = unset(columns, allocator);
      Cells[] newCells = unset(columns, allocator);
      Syntax syntax = Syntax.loose((byte) ',', (byte) '"', false);
      new CsvDecoder(new FieldReader(syntax), syntax, ReadOptions.DEFAULTS)
          .setDifferences(
              cell(String.join(",", older), allocator),
              cell(String.join(",", newer), allocator),
              oldCells,
              newCells);

      for (int c = 0; c < columns; c++) {
        List<String> found = List.of(spell(oldCells[c]), spell(newCells[c]));
        if (!older[c].equals(newer[c]) || !found.equals(List.of(UNSET, UNSET))) {
          assertThat(found).containsExactly(unquote(older[c]), unquote(newer[c]));
        }
      }
    }
  }

  private static Cells[] unset(int columns, Allocator allocator) {
    return Stream.generate(() -> cell(UNSET, allocator)).limit(columns).toArray(Cells[]::new);
  }

  private static Cells cell(String text, Allocator allocator) {
    Cells cells = new Cells(ColumnType.TEXT, allocator);
    cells.addString(text);
    return cells;
  }

  private static String spell(Cells cells) {
    return cells.isNull(0) ? "" : cells.string(0);
  }

  private static String unquote(String field) {
    return field.startsWith("\"")
        ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
        : field;
  }

  private static String document(Random random, char delimiter) {
    int columns = 2 + random.nextInt(random.nextInt(8) == 0 ? 300 : 8);
    String separator = String.valueOf(delimiter);
    StringBuilder text =
        new StringBuilder(
            String.join(separator, IntStream.range(0, columns).mapToObj(c -> "c" + c).toList()));
    for (int row = random.nextInt(12); row > 0; row--) {
      text.append(List.of("\n", "\r\n", "\r", "\n\n").get(random.nextInt(4)));
      int filled = random.nextInt(columns);
      text.append(
          String.join(
              separator,
              IntStream.range(0, columns)
                  .mapToObj(c -> field(random, separator, c == filled))
                  .toList()));
    }
    return text + (random.nextBoolean() ? "\n" : "");
  }

  private static String field(Random random, String separator, boolean filled) {
    StringBuilder pieces = new StringBuilder(filled ? "x" : "");
    for (int count = random.nextInt(random.nextInt(40) == 0 ? 60 : 4); count > 0; count--) {
      pieces.append(PIECES[random.nextInt(PIECES.length)]);
    }
    String value = pieces.toString();
    boolean needsQuotes =
        value.startsWith("\"")
            || value.contains(separator)
            || value.contains("\n")
            || value.contains("\r");
    return needsQuotes || random.nextInt(4) == 0 ? '"' + value.replace("\"", "\"\"") + '"' : value;
  }

  /** Reads the rows whole, and checks that single columns and raw ranges agree with them. */
  private static List<List<String>> read(Path file, char delimiter, char quote, int splitBytes) {
    ReadOptions options = ReadOptions.DEFAULTS.withDelimiter(delimiter).withQuote(quote);
    try (Run run = new Run(new Allocator(), 2, 3, file.getParent(), Progress.NONE);
        TableReader reader = CsvFiles.table(file, delimiter, options, splitBytes).open(run)) {
      int[] columns = reader.schema().allColumns();
      List<Split> splits = reader.splits(columns);
      run.workers().forEach(splits.size(), () -> split -> splits.get(split).scan(_ -> {}));
      Rows whole = Rows.empty(reader.schema(), run.allocator());
      Rows single = Rows.empty(reader.schema(), run.allocator());
      Rows raw = Rows.empty(reader.schema(), run.allocator());
      int[] some = new Random(splitBytes).ints(3, columns.length / 3, columns.length).toArray();
      Rows scrambled = Rows.empty(reader.schema().select(some), run.allocator());
      Cells records = new Cells(ColumnType.TEXT, run.allocator());
      for (Split split : splits) {
        split.scan(
            batch -> {
              batch.read(columns, whole.columns());
              batch.read(some, scrambled.columns());
              batch.readRaw(0, columns.length - 1, records);
              for (int column : columns) {
                batch.read(new int[] {column}, new Cells[] {single.column(column)});
                batch.readRaw(column, column, raw.column(column));
              }
            });
      }
      assertThat(texts(single)).isEqualTo(texts(whole));
      assertThat(texts(scrambled))
          .isEqualTo(
              texts(whole).stream()
                  .map(row -> IntStream.of(some).mapToObj(row::get).toList())
                  .toList());
      assertThat(texts(raw).stream().map(row -> String.join(String.valueOf(delimiter), row)))
          .containsExactlyElementsOf(
              IntStream.range(0, records.size()).mapToObj(records::string).toList());
      return texts(whole);
    }
  }

  private static List<List<String>> texts(Rows rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(
            row ->
                Stream.of(rows.columns())
                    .map(cells -> cells.isNull(row) ? "" : cells.string(row))
                    .toList())
        .toList();
  }

  @Test
  void countsALongRunOfSeparators(@TempDir Path folder) throws IOException {
    String header = String.join(",", IntStream.range(0, 700).mapToObj(c -> "c" + c).toList());
    Path file =
        Files.writeString(
            folder.resolve("sparse.csv"), header + ("\nx" + ",".repeat(699)).repeat(3));
    assertThat(read(file, ',', '"', 1000)).hasSize(3).allMatch(row -> row.size() == 700);
  }

  @Test
  void theEarliestFaultWinsWhereverTheSplitsFall(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("bad.csv"), "a,b\n1,\"x\ny,z,w\"\n2\n3,4,5\n6,\"");
    for (int splitBytes = 1; splitBytes < 30; splitBytes++) {
      int size = splitBytes;
      assertThatThrownBy(() -> read(file, ',', '"', size))
          .hasMessageContaining("line 4: the row has 1 field");
    }
  }

  @Test
  void acceptsJustTheUtf8ThatJavaAccepts(@TempDir Path folder) throws IOException {
    int[] edges = {
      0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0,
      0xF4, 0xF5, 0xFF
    };
    Path file = folder.resolve("bytes.csv");
    for (int lead : edges) {
      for (int second : edges) {
        for (int length = 2; length <= 4; length++) {
          byte[] text = {'a', ',', 'b', '\n', '1', ',', (byte) lead, (byte) second, -128, -128};
          byte[] cut = Arrays.copyOf(text, 6 + length);
          Files.write(file, cut);
          Throwable ours = catchThrowable(() -> read(file, ',', '"', 64));
          Throwable javas = catchThrowable(() -> UTF_8.newDecoder().decode(ByteBuffer.wrap(cut)));
          assertThat(ours instanceof TableDeltaException)
              .as("%x %x", lead, second)
              .isEqualTo(javas instanceof CharacterCodingException);
        }
      }
    }
  }

  @Test
  void checksEveryByteOfARecordInAnotherScript() {
    String words = "Привет, 東京 мир 😀".repeat(12);
    byte[] record = (words + ",\"" + words + "\",ё\n" + " ".repeat(300)).getBytes(UTF_8);
    int end = record.length - 301;
    try (Allocator allocator = new Allocator()) {
      long start = allocator.allocate(record.length).address();
      Memory.copy(record, 0, start, record.length);
      Supplier<RecordScanner> scanners =
          () ->
              new RecordScanner(Syntax.loose((byte) ',', (byte) '"', false), start + record.length);
      RecordScanner scanner = scanners.get();
      assertThat(scanner.scan(start) - start).isEqualTo(end);
      assertThat(scanner.fields()).isEqualTo(15);
      assertThat(scanner.isTame()).isTrue();

      for (int at = 0; at < end; at++) {
        if (record[at] < 0) {
          Memory.putByte(start + at, (byte) 0xFF);
          assertThatThrownBy(() -> scanners.get().scan(start)).hasMessageContaining("UTF-8");
        }
        Memory.putByte(start + at, record[at]);
      }
    }
  }

  @Test
  void findsAnAccentToComposeAfterAnyText() {
    for (String before : List.of("e", "Привет и", "и".repeat(20_000))) {
      byte[] record = (before + "\u0306\n" + " ".repeat(300)).getBytes(UTF_8);
      try (Allocator allocator = new Allocator()) {
        long start = allocator.allocate(record.length).address();
        Memory.copy(record, 0, start, record.length);
        RecordScanner scanner =
            new RecordScanner(Syntax.loose((byte) ',', (byte) '"', false), start + record.length);
        scanner.scan(start);
        assertThat(scanner.isTame()).isFalse();
      }
    }
  }

  @Test
  void readsAFileThatEndsWithItsLastPage(@TempDir Path folder) throws IOException {
    for (int size = 65536 - 9; size <= 65536; size++) {
      String filler = "x".repeat(size - "a,b\n1,\n2,yz".length());
      Path file = Files.writeString(folder.resolve(size + ".csv"), "a,b\n1," + filler + "\n2,yz");
      assertThat(read(file, ',', '"', 1000))
          .containsExactly(List.of("1", filler), List.of("2", "yz"));
    }
  }
}
