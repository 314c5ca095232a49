package io.tabledelta.connectors.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.TableDelta;
import io.tabledelta.column.Batch;
import io.tabledelta.connectors.format.BinaryFixtures;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.location.TablePair;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workbooks are written here as XML, to hold just what other programs put in them. */
class SheetTableTest {
  private static final String MAIN = "application/vnd.openxmlformats-officedocument.spreadsheetml.";

  /** A cell's style is its format's position here: an id that is built in, or a code. */
  private static final List<String> FORMATS =
      List.of(
          "0",
          "14",
          "22",
          "21",
          "46",
          "31",
          "00000",
          "[Red]0.0&quot; days&quot;",
          "[$-409]d\\-mmm\\-yy;@",
          "0.00E+00",
          "[h]:mm",
          "[mm]:ss",
          "9");

  @TempDir Path folder;

  private String properties = "";
  private String prologue = "";
  private UnaryOperator<String> edit = part -> part;
  private String fileName = "book.xlsx";

  private static String text(String text) {
    return "<c t='inlineStr'><is><t xml:space='preserve'>" + text + "</t></is></c>";
  }

  private static String number(String digits, int style) {
    return "<c s='" + style + "'><v>" + digits + "</v></c>";
  }

  private static String row(int number, String... cells) {
    return "<row r='" + number + "'>" + String.join("", cells) + "</row>";
  }

  private static String each(int count, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
  }

  private String book(String... sheets) throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put(
        "[Content_Types].xml",
        ("<Types><Override PartName='/xl/workbook.xml' ContentType='%ssheet.main+xml'/>"
                + "<Override PartName='/xl/styles.xml' ContentType='%1$sstyles+xml'/>"
                + "<Override PartName='/xl/strings.xml' ContentType='%1$ssharedStrings+xml'/></Types>")
            .formatted(MAIN));
    parts.put(
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'>%s<sheets>%s</sheets></workbook>"
            .formatted(
                properties,
                each(
                    sheets.length,
                    i -> "<sheet name='Sheet %d' sheetId='%1$d' r:id='s%1$d'/>".formatted(i + 1))));
    parts.put(
        "xl/_rels/workbook.xml.rels",
        "<Relationships>%s</Relationships>"
            .formatted(
                each(
                    sheets.length,
                    i -> "<Relationship Id='s%d' Target='%1$d.xml'/>".formatted(i + 1))));
    parts.put(
        "xl/styles.xml",
        "<styleSheet><numFmts>%s</numFmts><cellXfs>%s</cellXfs></styleSheet>"
            .formatted(
                each(
                    FORMATS.size(),
                    i ->
                        "<numFmt numFmtId='%d' formatCode='%s'/>"
                            .formatted(200 + i, FORMATS.get(i))),
                each(
                    FORMATS.size(),
                    i ->
                        "<xf numFmtId='%s'/>"
                            .formatted(FORMATS.get(i).length() <= 2 ? FORMATS.get(i) : 200 + i))));
    parts.put(
        "xl/strings.xml",
        "<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si><t>%s</t></si></sst>"
            .formatted("x".repeat(30_000)));
    for (int i = 0; i < sheets.length; i++) {
      parts.put(
          "xl/" + (i + 1) + ".xml",
          prologue + "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>");
    }
    Path file = folder.resolve(fileName);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        String content = edit.apply(part.getValue());
        if (!content.isEmpty()) {
          zip.putNextEntry(new ZipEntry(part.getKey()));
          zip.write(content.getBytes(UTF_8));
        }
      }
    }
    return file.toString();
  }

  /** The texts of a column of these cells. */
  private List<String> read(String... cells) throws IOException {
    String sheet =
        row(1, text("v"), text("n"))
            + each(cells.length, i -> row(i + 2, cells[i], number("1", 0)));
    return BinaryFixtures.columns(Tables.open(book(sheet)), Batch.MAX_ROWS).getFirst();
  }

  private Table csv(String text) throws IOException {
    return Tables.open(Files.writeString(folder.resolve("other.csv"), text).toString());
  }

  @Test
  void numbersKeepTheirValueWhateverTheirFormatShows() throws IOException {
    assertThat(
            read(
                number("0.10000000000000001", 0),
                number("0.30000000000000004", 0),
                number("9007199254740993", 0),
                number("1.5E-3", 9),
                number("12.0", 0),
                number("2.25", 7),
                number("501", 6)))
        .containsExactly(
            "0.1", "0.30000000000000004", "9007199254740993", "0.0015", "12", "2.25", "00501");
  }

  @Test
  void datesCountFrom1900WithItsFalseLeapDay() throws IOException {
    assertThat(
            read(
                number("45322", 1),
                number("45322", 5),
                number("45322", 8),
                number("45322.385416666664", 2),
                number("45322.5", 1),
                number("59", 1),
                number("61", 1),
                number("0.75", 3),
                number("1.5", 4)))
        .containsExactly(
            "2024-01-31",
            "2024-01-31",
            "2024-01-31",
            "2024-01-31 09:15:00",
            "2024-01-31 12:00:00",
            "1900-02-28",
            "1900-03-01",
            "18:00:00",
            "36:00:00");
  }

  @Test
  void elapsedTimesAreSpelledAsTheirFormatShowsThemButWhole() throws IOException {
    assertThat(
            read(
                number("1.5", 10), number("0.25", 10), number("1.50001", 10), number("0.0625", 11)))
        .containsExactly("36:00", "6:00", "36:00:00.864", "90:00");
  }

  @Test
  void aPercentKeepsEveryDigit() throws IOException {
    Table sheet =
        Tables.open(
            book(
                row(1, text("k"), text("v"))
                    + each(
                        3,
                        i -> row(i + 2, text("k" + i), number(i == 2 ? "0.5" : "0.12345", 12)))));
    Summary same =
        TableDelta.diff(sheet, csv("k,v\nk0,12.345%\nk1,12.345 %\nk2,50%\n")).key("k").run();
    assertThat(same.count(ChangeKind.UNCHANGED)).isEqualTo(3);
    Summary rounded =
        TableDelta.diff(sheet, csv("k,v\nk0,12%\nk1,0.12345%\nk2,50%\n")).key("k").run();
    assertThat(rounded.count(ChangeKind.UNCHANGED)).isEqualTo(1);
  }

  @Test
  void theEmptyColumnUnderMergedCellsMatchesThatOfTheCsv() throws IOException {
    Table sheet =
        Tables.open(
            book(
                row(1, text("k"), text("name"), "<c/>", text("n"))
                    + row(2, text("a"), text("Ada"), "<c/>", text("x"))));
    for (String text : List.of("k,name,,n\na,Ada,,x\n", "k,name,n\na,Ada,x\n")) {
      assertThat(TableDelta.diff(sheet, csv(text)).key("k").run().isSame()).isTrue();
      assertThat(TableDelta.diff(csv(text), sheet).key("k").run().isSame()).isTrue();
    }
  }

  @Test
  void aWorkbookNeedsNoStyles() throws IOException {
    edit =
        part ->
            part.startsWith("<styleSheet")
                ? ""
                : part.replaceAll("<Override PartName='/xl/styles[^>]*>", "");
    assertThat(read(number("1.5", 0), text("a"))).containsExactly("1.5", "a");
  }

  @Test
  void strictWorkbooksAreReadWithTheirDates() throws IOException {
    edit =
        part ->
            part.replace(
                "schemas.openxmlformats.org/officeDocument/2006",
                "purl.oclc.org/ooxml/officeDocument");
    String date = "<c s='%d' t='d'><v>%s</v></c>";
    assertThat(
            read(
                date.formatted(1, "2024-01-31"),
                date.formatted(2, "2024-01-31T09:14:59.99999999979"),
                date.formatted(3, "09:15:00"),
                date.formatted(10, "1900-01-01T12:00:00"),
                "<c t='e'><v>#N/A</v></c>",
                text("Åse t='d'")))
        .containsExactly(
            "2024-01-31", "2024-01-31 09:15:00", "09:15:00", "36:00", "#N/A", "Åse t='d'");
  }

  @Test
  void aLoneIsoDateIsFoundWhereverItsTypeLies() throws IOException {
    String type = " t=\"d\"";
    for (int start = (1 << 16) - type.length(); start <= 1 << 16; start++) {
      int at = start;
      edit = part -> part.replace(type, " ".repeat(at - part.indexOf(type)) + type);
      assertThat(read("<c s='1'" + type + "><v>2024-01-31</v></c>")).containsExactly("2024-01-31");
    }
  }

  @Test
  void otherKindsOfFileAreNamed() throws IOException {
    Map<String, String> kinds =
        Map.of(
            "\u00D0\u00CF\u0011\u00E0",
            "Excel 97-2003",
            "\u00D0\u00CF\u0011\u00E0" + "EncryptedPackage".replaceAll("\\w", "$0\0"),
            "password",
            "<html><table>",
            "web page",
            "k\tv\n1\t2\n",
            "--input-format csv");
    for (Map.Entry<String, String> kind : kinds.entrySet()) {
      Path file = Files.writeString(folder.resolve("book.xls"), kind.getKey(), ISO_8859_1);
      assertThatThrownBy(() -> BinaryFixtures.columns(Tables.open(file.toString()), 1))
          .hasMessageContaining(kind.getValue())
          .hasMessageNotContaining("damaged");
    }
  }

  @Test
  void aStarPairsTheSheetsThatHoldAnything() throws IOException {
    String one = row(1, text("k")) + row(2, text("a"));
    String older = book(one, one, "");
    fileName = "new.xlsx";
    String newer = book(one, row(1, text("k")) + row(2, text("b")), "", one);
    List<TablePair> pairs = TablePair.matching(older + "#*", newer + "#*");
    assertThat(pairs).extracting(TablePair::name).containsExactly("Sheet 1", "Sheet 2", "Sheet 4");
    assertThat(pairs.subList(0, 2))
        .extracting(pair -> TableDelta.diff(pair.older(), pair.newer()).key("k").run().isSame())
        .containsExactly(true, false);
    assertThat(pairs.get(2).older()).isNull();
  }

  @Test
  void datesMayCountFrom1904() throws IOException {
    for (String flag : List.of("1", "true")) {
      properties = "<workbookPr date1904='" + flag + "'/>";
      assertThat(read(number("43860", 1), number("0", 1)))
          .containsExactly("2024-01-31", "1904-01-01");
    }
  }

  @Test
  void textIsReadAsTheSheetShowsIt() throws IOException {
    assertThat(
            read(
                "<c t='s'><v>0</v></c>",
                text("a_x000D_\nb _x005F_x0041_"),
                "<c t='b'><v>1</v></c>",
                "<c t='e'><v>#N/A</v></c>",
                "<c/>"))
        .containsExactly("東京", "a\r\nb _x0041_", "true", "#N/A", null);
  }

  @Test
  void aFormulaGivesItsSavedValueOrAnError() throws IOException {
    assertThat(
            read(
                "<c><f>1+1</f><v>2</v></c>",
                "<c s='1'><f>TODAY()</f><v>45322</v></c>",
                "<c t='str'><f>T(1)</f><v></v></c>"))
        .containsExactly("2", "2024-01-31", null);
    for (String unsaved : List.of("<c r='A2'><f>1+1</f></c>", "<c r='A2'><f>1+1</f><v/></c>")) {
      assertThatThrownBy(() -> read(unsaved))
          .hasMessageContaining("cell A2: the formula has no saved value");
    }
  }

  @Test
  void theZeroThatAScriptSavesForAFormulaIsNoValue() throws IOException {
    String zero = "<c r='A2'><f>2*21</f><v>0</v></c>";
    assertThat(read(zero)).containsExactly("0");
    properties = "<calcPr calcId='124519' fullCalcOnLoad='1'/>";
    assertThat(read("<c><f>2*21</f><v>42</v></c>", number("0", 0))).containsExactly("42", "0");
    assertThatThrownBy(() -> read(zero)).hasMessageContainingAll("cell A2", "never calculated");
    assertThatThrownBy(() -> read("<c><f>1+1</f><v>2</v></c>", "<c r='A3'><f>1+1</f><v/></c>"))
        .hasMessageContaining("cell A3");
  }

  @Test
  void aSkippedFooterNeedNotBeCalculated() throws IOException {
    properties = "<calcPr fullCalcOnLoad='true'/>";
    String book =
        book(row(1, text("v")) + row(2, number("5", 0)) + row(3, "<c><f>SUM(A2)</f><v>0</v></c>"));
    assertThat(BinaryFixtures.columns(Tables.open(book, ReadOptions.DEFAULTS.withSkipFooter(1)), 9))
        .hasToString("[[5]]");
  }

  @Test
  void workbooksAreNotTheSameWhileAnotherSheetDiffers() throws IOException {
    String january = row(1, text("id"), text("name")) + row(2, number("1", 0), text("Ada"));
    String february = row(1, text("id"), text("name")) + row(2, number("2", 0), text("Bo"));
    String older = book(january, february);
    fileName = "new.xlsx";
    assertThat(isSame(older, book(january, february, ""))).isTrue();
    for (String[] sheets :
        new String[][] {{january, february.replace("Bo", "Cy")}, {january}, {january, "<row"}}) {
      String newer = book(sheets);
      assertThatThrownBy(() -> isSame(older, newer)).hasMessageContaining("sheet \"Sheet 2\"");
      assertThatThrownBy(() -> isSame(newer, older)).hasMessageContaining("sheet \"Sheet 2\"");
      assertThatThrownBy(() -> isSame(folder + "/b*.xlsx", folder + "/n*.xlsx"))
          .hasMessageContaining("sheet \"Sheet 2\"");
      assertThat(isSame(older + "#Sheet 1", newer + "#Sheet 1")).isTrue();
    }
  }

  private static boolean isSame(String older, String newer) {
    return TableDelta.diff(Tables.open(older), Tables.open(newer)).key("id").run().isSame();
  }

  @Test
  void aMergeStopsAtARecordAboveTheHeader() throws IOException {
    String book =
        book(
            row(1, number("7", 0), text("North"))
                + row(3, text("id"), text("name"))
                + row(4, number("9", 0), text("East")));
    Destination into = Tables.destination(folder.resolve("dim.csv").toString());
    assertThatThrownBy(() -> TableDelta.merge(Tables.open(book), into).key("id").create().run())
        .hasMessageContainingAll("row 1 is above the header", "--skip-rows 2");
  }

  @Test
  void aMergeStopsAtASheetThatMayHoldMoreRows() throws IOException {
    String first = row(1, text("id"), text("name")) + row(2, number("1", 0), text("Ada"));
    Destination into = Tables.destination(folder.resolve("dim.csv").toString());
    for (String second : List.of(first.replace("name", "Name"), "<row")) {
      Table book = Tables.open(book(first, second));
      assertThatThrownBy(() -> TableDelta.merge(book, into).key("id").create().run())
          .hasMessageContaining("may have the same columns");
    }
    Table bare = Tables.open(book(first, first), ReadOptions.DEFAULTS.withoutHeader());
    assertThatThrownBy(() -> TableDelta.merge(bare, into).key("column1").create().run())
        .hasMessageContaining("may have the same columns");
  }

  @Test
  void theTableIsFoundUnderATitleOnALaterSheet() throws IOException {
    String table =
        row(1, text("Stock"))
            + row(3, "<c/>", text("ID"), text("Weight"))
            + row(4, "<c/>", "<c/>", text("kg"))
            + row(5, "<c/>", number("1", 0), number("1.234", 0))
            + row(7, "<c/>", number("2", 0), number("5", 0))
            + row(8, "<c/>", text("Total"), number("6.234", 0));
    String book = book(row(1, text("Read me")), table);
    Table clean = csv("id,weight\n1,1.234\n2,5\n");
    assertThat(TableDelta.diff(clean, Tables.open(book)).key("id").run().warnings())
        .anyMatch(warning -> warning.contains("row 4 looks like a row of units"))
        .anyMatch(warning -> warning.contains("row 8 looks like a totals row"))
        .anyMatch(warning -> warning.contains("Skipped 1 row above the header in row 3"))
        .anyMatch(warning -> warning.contains("only the sheet \"Sheet 2\""));
    ReadOptions framed =
        ReadOptions.DEFAULTS.withHeaderRows(2).withSkipFooter(1).withDecimalMark(',');
    assertThat(
            TableDelta.diff(clean, Tables.open(book + "#sheet 2", framed)).key("id").run().isSame())
        .isTrue();
    assertThatThrownBy(() -> BinaryFixtures.schema(Tables.open(book + "#Shet 2")))
        .hasMessageContaining("Did you mean \"Sheet 2\"?");
  }

  @Test
  void aMergeDoesNotChooseBetweenLikeSheets() throws IOException {
    String header = row(1, text("id"), text("name"));
    String book =
        book(
            header + row(2, number("1", 0), text("Ada")),
            header + row(2, number("2", 0), text("Bo")));
    Destination into = Tables.destination(folder.resolve("dim.csv").toString());
    assertThatThrownBy(() -> TableDelta.merge(Tables.open(book), into).key("id").create().run())
        .hasMessageContaining("\"Sheet 1\" and \"Sheet 2\"");
    assertThat(
            TableDelta.merge(Tables.open(book + "#Sheet 2"), into)
                .key("id")
                .create()
                .run()
                .newer()
                .rows())
        .isEqualTo(1);
  }

  @Test
  void anExternalEntityIsNeverResolved() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret.txt"), "hunter2");
    prologue = "<!DOCTYPE worksheet [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]>";
    assertThatThrownBy(() -> read(text("&e;")))
        .isInstanceOf(TableDeltaException.class)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aWorkbookMayExpandOnlySoFar() {
    assertThatThrownBy(() -> read(text(" ".repeat(33 << 20))))
        .hasMessageContaining("expands beyond the limit");
    String[] sharingOneLongText =
        Collections.nCopies(1200, "<c t='s'><v>1</v></c>").toArray(String[]::new);
    assertThatThrownBy(() -> read(sharingOneLongText))
        .hasMessageContaining("expands beyond the limit");
  }

  @Test
  void whatIsNoWorkbookIsRefusedByName() throws IOException {
    Path file = Path.of(book(row(1, text("id"))));
    byte[] whole = Files.readAllBytes(file);
    for (byte[] bytes :
        List.of(new byte[0], "id\n1\n".getBytes(UTF_8), Arrays.copyOf(whole, whole.length / 2))) {
      Files.write(file, bytes);
      assertThatThrownBy(() -> BinaryFixtures.schema(Tables.open(file.toString())))
          .hasMessageMatching(".*book.xlsx is (no workbook|cut off).*");
    }
    assertThatThrownBy(() -> BinaryFixtures.schema(Tables.open(book(""))))
        .hasMessageContaining("is empty");
  }
}
