package io.tabledelta.connectors.excel;

import io.tabledelta.column.Names;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * One sheet of a workbook.
 *
 * @param sheet its name, or empty for the first that is visible
 */
public record SheetTable(Path file, String sheet, ReadOptions options) implements Table {
  private static final long EXPANSION = 200;
  private static final long ALWAYS_ALLOWED = 32 << 20;

  @Override
  public String name() {
    return sheet.isEmpty() ? file.toString() : file + "#" + sheet;
  }

  @Override
  public List<Path> files() {
    return List.of(file);
  }

  @Override
  public TableReader open(Run run) {
    try {
      long limit = Math.max(ALWAYS_ALLOWED, EXPANSION * Files.size(file));
      requireModest(limit);
      try (ReadableWorkbook book =
              new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false));
          Stream<Row> rows = choose(book.getSheets().toList(), run).openStream()) {
        CellTexts texts = new CellTexts(name(), book.isDate1904(), options.decimalMark());
        Grid grid = Grid.of(rows.iterator(), texts, limit, this::tooLarge, run);
        return new SheetReader(name(), grid, texts.notation(options), options, run);
      }
    } catch (TableDeltaException e) {
      throw e;
    } catch (ZipException | RuntimeException e) {
      // The library meets a damaged part with whatever exception comes first.
      throw new TableDeltaException(
          "%s is cut off, damaged, protected by a password or no .xlsx workbook (%s). Save it again as .xlsx."
              .formatted(file, e.getMessage()),
          e);
    } catch (IOException e) {
      throw TableDeltaException.reading(file, e);
    }
  }

  /** Unpacks every part, since the sizes that an archive states need not be true. */
  private void requireModest(long limit) throws IOException {
    long left = limit;
    byte[] buffer = new byte[1 << 16];
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry part : Collections.list(zip.entries())) {
        try (InputStream in = zip.getInputStream(part)) {
          for (int length; (length = in.read(buffer)) >= 0; ) {
            left -= length;
            if (left < 0) {
              throw tooLarge();
            }
          }
        }
      }
    }
  }

  private TableDeltaException tooLarge() {
    return new TableDeltaException(
        "%s expands beyond the limit of %d times its size. Save the sheet as CSV."
            .formatted(file, EXPANSION));
  }

  private Sheet choose(List<Sheet> sheets, Run run) {
    List<String> names = sheets.stream().map(Sheet::getName).toList();
    if (!sheet.isEmpty()) {
      boolean quoted = sheet.length() > 2 && sheet.startsWith("\"") && sheet.endsWith("\"");
      int found = Names.find(quoted ? sheet.substring(1, sheet.length() - 1) : sheet, names);
      if (found < 0) {
        throw new TableDeltaException(
            "%s has no sheet \"%s\".%s".formatted(file, sheet, Names.suggestion(sheet, names)));
      }
      return sheets.get(found);
    }
    List<Sheet> visible =
        sheets.stream().filter(one -> one.getVisibility() == SheetVisibility.VISIBLE).toList();
    if (visible.size() > 1) {
      run.warn(
          "Read only \"%s\", the first of %d sheets in %s. Name another as in %s#%s."
              .formatted(
                  visible.getFirst().getName(),
                  visible.size(),
                  file,
                  file.getFileName(),
                  visible.get(1).getName()));
    }
    return visible.getFirst();
  }
}
