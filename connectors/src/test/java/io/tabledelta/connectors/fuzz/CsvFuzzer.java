package io.tabledelta.connectors.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.tabledelta.connectors.csv.TinySplits;
import io.tabledelta.connectors.format.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** CSV reads the same wherever its splits fall and, where both accept it, as FastCSV reads it. */
public final class CsvFuzzer {
  /** A byte-order mark, a sep= line, and a space before a quote, which mean nothing to FastCSV. */
  private static final Pattern BEYOND_THE_STANDARD =
      Pattern.compile("^[\uFEFF\uFFFD]|^\"*[sS]\"*[eE]\"*[pP]\"*=|, \"");

  private CsvFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (Specimen.mayBeUtf16(input)) {
      return;
    }
    Path file = Specimen.file(input);
    ReadOptions options =
        switch (input.length % 4) {
          case 0 -> ReadOptions.DEFAULTS.withSkipRows(1).withSkipFooter(1).withNulls("NULL");
          case 1 -> ReadOptions.DEFAULTS.withoutHeader();
          default -> ReadOptions.DEFAULTS;
        };
    List<String> key = List.of("id");
    Specimen.requireEqual(
        Specimen.read(TinySplits.table(file, options, 1 << 20), key, 512),
        Specimen.read(TinySplits.table(file, options, 1 + input.length % 23), key, 3));

    String text = new String(input, UTF_8);
    if (!BEYOND_THE_STANDARD.matcher(text).find()) {
      ReadOptions plain = ReadOptions.DEFAULTS.withDelimiter(',').withoutHeader();
      Optional<List<List<String>>> ours =
          Specimen.read(TinySplits.table(file, plain, 64), List.of(), 512);
      if (ours.isPresent()) {
        compareWithFastCsv(text, ours.get().subList(1, ours.get().size()));
      }
    }
  }

  private static void compareWithFastCsv(String text, List<List<String>> ours) throws IOException {
    try (CsvReader<CsvRecord> reference =
        CsvReader.builder()
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .ofCsvRecord(text)) {
      Specimen.requireEqual(
          withoutFiller(reference.stream().map(CsvRecord::getFields).toList()),
          withoutFiller(ours));
    } catch (CsvParseException _) {
      // It allows no space after a closing quote.
    }
  }

  /** Drops blank rows, blank last fields and the spaces around values, which may be no data. */
  private static List<List<String>> withoutFiller(List<List<String>> rows) {
    List<List<String>> kept = new ArrayList<>();
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>();
      row.forEach(cell -> cells.add(cell == null ? "" : cell.strip()));
      while (!cells.isEmpty() && cells.getLast().isEmpty()) {
        cells.removeLast();
      }
      if (!cells.isEmpty()) {
        kept.add(cells);
      }
    }
    return kept;
  }
}
