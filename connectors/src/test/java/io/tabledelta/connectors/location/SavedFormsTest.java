package io.tabledelta.connectors.location;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.TableDelta;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One table, saved as people save it, diffs clean against the original and merges as it does. */
class SavedFormsTest {
  private static final String YESTERDAY =
      """
      id,full_name,amount,active,joined
      1,Zoë Adams,1234.50,true,2024-01-31
      2,Bo Li,7.25,true,2023-03-05
      """;

  private static final String ORIGINAL =
      """
      id,full_name,amount,active,joined
      1,Zoë Adams,1234.50,true,2024-01-31
      2,Bo Li,-87.25,false,2023-03-04
      3,Cy Young,1234567.00,true,2022-12-05
      """;

  record Form(String name, String file, byte[] bytes) {
    Form(String name, String text) {
      this(name, "saved.csv", text.getBytes(UTF_8));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  @TempDir Path folder;

  static Stream<Form> forms() {
    String semicolons = ORIGINAL.replace(',', ';');
    return Stream.of(
        new Form("CRLF", ORIGINAL.replace("\n", "\r\n")),
        new Form("CR", ORIGINAL.replace('\n', '\r')),
        new Form("no last line end", ORIGINAL.strip()),
        new Form("semicolons", semicolons),
        new Form("tabs", ORIGINAL.replace(',', '\t')),
        new Form("bars", ORIGINAL.replace(',', '|')),
        new Form("a sep= line", "sep=;\n" + semicolons),
        new Form("quotes", ORIGINAL.replaceAll("[^,\n]+", "\"$0\"")),
        new Form("a space after each separator", ORIGINAL.replace(",", ", ")),
        new Form("a space after each field", ORIGINAL.replaceAll("[,\n]", " $0")),
        new Form("a separator after each field", ORIGINAL.replace("\n", ",\n")),
        new Form("column order", ORIGINAL.replaceAll("(?m)^([^,]*),(.*),(.*)$", "$3,$2,$1")),
        new Form("header case", ORIGINAL.replace("id,full_name", "ID,Full Name")),
        new Form("a byte-order mark", "\uFEFF" + ORIGINAL),
        new Form("UTF-16LE", "saved.txt", ("\uFEFF" + ORIGINAL).getBytes(UTF_16LE)),
        new Form("UTF-16BE", "saved.txt", ("\uFEFF" + ORIGINAL).getBytes(UTF_16BE)),
        new Form("blank rows", "\n" + ORIGINAL.replace("\n", "\n\n  \n")),
        new Form("bare separators", ORIGINAL.replace("\n2", "\n,,,,\n2") + ",,,,\n"),
        new Form("a title", "Customers, \"final\"\nExported 2024-02-01,,,,\n\n" + ORIGINAL),
        new Form("decomposed accents", ORIGINAL.replace("ë", "e\u0308")),
        new Form("TRUE", ORIGINAL.replace("true", "TRUE").replace("false", "FALSE")),
        new Form("no needless zeros", ORIGINAL.replace(".50", ".5").replace(".00", "")),
        new Form(
            "exponents",
            ORIGINAL.replace("1234.50", "1.2345e3").replace("1234567.00", "1.234567E+06")),
        new Form("a decimal comma", semicolons.replace('.', ',')),
        new Form(
            "thousands commas",
            ORIGINAL.replace("1234.50", "\"1,234.50\"").replace("1234567.00", "\"1,234,567.00\"")),
        new Form(
            "thousands points",
            semicolons.replace('.', ',').replace("1234567", "1.234.567").replace("1234", "1.234")),
        new Form("brackets", ORIGINAL.replace("-87.25", "(87.25)")),
        dates("dd/MM/yyyy"),
        dates("M/d/yyyy"),
        dates("dd.MM.yyyy"),
        dates("yyyy/MM/dd"),
        dates("d MMM yyyy"),
        new Form(
            "a path with spaces and brackets",
            "my files [2]/saved (copy) #1.CSV",
            ORIGINAL.getBytes(UTF_8)));
  }

  private static Form dates(String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return new Form(
        pattern,
        Pattern.compile("\\d{4}-\\d\\d-\\d\\d")
            .matcher(ORIGINAL)
            .replaceAll(date -> format.format(LocalDate.parse(date.group()))));
  }

  private String save(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), bytes).toString();
  }

  private Table clean(String name, String text) throws IOException {
    return Tables.open(save(name, text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void diffsCleanAndMergesAlike(Form form) throws IOException {
    Table original = clean("original.csv", ORIGINAL);
    Table saved = Tables.open(save(form.file(), form.bytes()));
    assertThat(TableDelta.diff(original, saved).key("id").run().isSame()).isTrue();
    assertThat(TableDelta.diff(saved, original).key("id").run().isSame()).isTrue();

    for (String name : List.of("loaded.csv", "loaded.db#t")) {
      Destination into = Tables.destination(folder + "/" + name);
      TableDelta.merge(clean("yesterday.csv", YESTERDAY), into).key("id").create().run();
      assertThat(TableDelta.merge(saved, into).key("id").run().written())
          .isEqualTo(new Summary.Written(1, 1, 0));
      assertThat(TableDelta.diff(original, into).key("id").run().isSame()).isTrue();
    }
    assertThat(Files.readString(folder.resolve("loaded.csv")).toLowerCase(Locale.ROOT))
        .isEqualTo(ORIGINAL.toLowerCase(Locale.ROOT));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void staysReadableAsADestination(Form form) throws IOException {
    Destination saved = Tables.destination(save(form.file(), form.bytes()));
    Table tomorrow =
        clean(
            "tomorrow.csv",
            ORIGINAL.replace("-87.25", "2500.10") + "4,\"Di, Jr\",0.50,false,2020-06-07\n");
    assertThat(TableDelta.merge(tomorrow, saved).key("id").run().written())
        .isEqualTo(new Summary.Written(1, 1, 0));
    assertThat(TableDelta.diff(saved, tomorrow).key("id").run().isSame()).isTrue();
  }

  @Test
  void theZoneOfTheJvmPlaysNoPart() throws IOException {
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      Table local = clean("local.csv", "id,at\n1,2024-03-10 02:30:00\n");
      Table zoned = clean("zoned.csv", "id,at\n1,2024-03-10T02:30:00Z\n");
      assertThat(TableDelta.diff(local, zoned).key("id").run().isSame()).isTrue();
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void standardInputServesOneSide() throws IOException {
    InputStream usual = System.in;
    try {
      System.setIn(new ByteArrayInputStream(ORIGINAL.getBytes(UTF_8)));
      assertThat(
              TableDelta.diff(clean("original.csv", ORIGINAL), Tables.open("-"))
                  .key("id")
                  .run()
                  .isSame())
          .isTrue();
      System.setIn(new ByteArrayInputStream(ORIGINAL.getBytes(UTF_8)));
      assertThatThrownBy(() -> TableDelta.diff(Tables.open("-"), Tables.open("-")).key("id").run())
          .hasMessageContaining("Standard input can be read only once");
    } finally {
      System.setIn(usual);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"packed.csv.gz", "packed.csv.zst"})
  void anArchiveCutAtAnyByteIsRefused(String name) throws IOException {
    Table original = clean("original.csv", ORIGINAL);
    Destination packed = Tables.destination(folder.resolve(name).toString());
    TableDelta.merge(original, packed).key("id").create().run();
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    for (int length = 0; length < whole.length; length++) {
      save(name, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> TableDelta.diff(original, packed).key("id").run())
          .isInstanceOf(TableDeltaException.class)
          .hasMessageContaining(name);
    }
  }
}
