package io.tabledelta.connectors.excel;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.StrayRows;
import io.tabledelta.error.CancelledException;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import io.tabledelta.value.TextParser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An open workbook: its sheet and header found, and the columns that hold anything. */
final class SheetReader implements TableReader {
  private final String name;
  private final List<String> sheets;
  private final Function<String, Grid> loader;
  private final Map<String, Grid> loaded = new HashMap<>();
  private final ReadOptions options;
  private final Run run;
  private String sheet;
  private Grid grid;
  private int header;

  /** For each column of the table, its position in the sheet. */
  private int[] positions;

  /** Opens the first of some sheets that has any rows. */
  SheetReader(
      String name,
      List<String> sheets,
      Function<String, Grid> loader,
      ReadOptions options,
      Run run) {
    this.name = name;
    this.sheets = sheets;
    this.loader = loader;
    this.options = options;
    this.run = run;
    try {
      this.sheet =
          sheets.stream()
              .filter(one -> top(grid(one)) < bottom(grid(one)))
              .findFirst()
              .orElseThrow(
                  () ->
                      new TableDeltaException(
                          name + " is empty: it has no header. Export it again."));
    } catch (RuntimeException | Error e) {
      loaded.values().forEach(Grid::close);
      throw e;
    }
    this.grid = grid(sheet);
    this.header = top(grid);
    this.positions = usedColumns();
  }

  private Grid grid(String sheetName) {
    return loaded.computeIfAbsent(sheetName, loader);
  }

  private int top(Grid rows) {
    return (int)
        IntStream.range(0, rows.size())
            .takeWhile(row -> rows.number(row) <= options.skipRows())
            .count();
  }

  private int bottom(Grid rows) {
    return rows.size() - options.footerRows();
  }

  private int[] usedColumns() {
    BitSet used = new BitSet();
    for (int row = header; row < bottom(grid); row++) {
      for (int column = used.nextClearBit(0);
          column < grid.width(row);
          column = used.nextClearBit(column + 1)) {
        used.set(column, grid.length(row, column) > 0);
      }
    }
    // With no header, columns are known by position, so an empty one must keep its place.
    return options.header() ? used.stream().toArray() : IntStream.range(0, used.length()).toArray();
  }

  private IntStream firstRows(Grid rows, int from) {
    return IntStream.range(from, Math.min(bottom(rows), from + Headers.SEARCHED_ROWS));
  }

  private List<List<String>> sample(Grid rows) {
    return firstRows(rows, top(rows))
        .mapToObj(row -> rows.texts(row, IntStream.range(0, rows.width(row))))
        .toList();
  }

  @Override
  public void expect(List<String> key, List<String> otherSide) {
    if (!options.header() || (key.isEmpty() && otherSide.isEmpty())) {
      return;
    }
    for (String candidate : sheets) {
      int found = Headers.find(sample(grid(candidate)), key, otherSide);
      if (found >= 0) {
        sheet = candidate;
        grid = grid(candidate);
        header = top(grid) + found;
        positions = usedColumns();
        return;
      }
    }
  }

  @Override
  public Schema schema() {
    return Headers.schema(
        options.header()
            ? grid.texts(header, IntStream.of(positions))
            : Collections.nCopies(positions.length, ""));
  }

  private int firstData() {
    return (int) Math.min(bottom(grid), (long) header + options.rowsOfHeader());
  }

  @Override
  public List<String> doubts() {
    List<String> doubts =
        new ArrayList<>(
            StrayRows.find(
                firstRows(grid, firstData()).mapToObj(this::stray).toList(),
                stray(bottom(grid) - 1),
                options));
    sheets.stream()
        .filter(other -> !other.equals(sheet) && hasSameHeader(other))
        .findFirst()
        .ifPresent(
            other ->
                doubts.add(
                    "The sheets \"%s\" and \"%s\" of %s have the same columns, and only one is read. Name it, as in \"%3$s#%1$s\"."
                        .formatted(sheet, other, name)));
    return doubts;
  }

  private boolean hasSameHeader(String other) {
    try {
      List<String> names = schema().names();
      return options.header()
          && sample(grid(other)).stream()
              .anyMatch(row -> Headers.schema(row).names().containsAll(names));
    } catch (CancelledException e) {
      throw e;
    } catch (TableDeltaException _) {
      // A sheet that cannot be read does not spoil the one that can.
      return false;
    }
  }

  private StrayRows.Row stray(int row) {
    return new StrayRows.Row(
        grid.texts(row, IntStream.of(positions)), () -> name + ", row " + grid.number(row));
  }

  @Override
  public List<Split> splits(int[] columns) {
    if (sheets.size() > 1) {
      run.warn(
          "Read only the sheet \"%s\" of the %d in %s. To choose one, add # and its name."
              .formatted(sheet, sheets.size(), name));
    }
    Headers.reportSkipped(
        name, sample(grid), header - top(grid), "row " + grid.number(header), options, run);
    List<Split> splits = new ArrayList<>();
    for (int first = firstData(); first < bottom(grid); first += run.batchRows()) {
      Batch batch = new SheetBatch(first, Math.min(run.batchRows(), bottom(grid) - first));
      splits.add(batches -> batches.accept(batch));
    }
    return splits;
  }

  @Override
  public Notation notation() {
    Character mark = grid.decimalMark();
    return (mark == null ? options : options.withDecimalMark(mark))
        .notation(
            sample(grid).stream().flatMap(List::stream).anyMatch(TextParser::showsDecimalComma));
  }

  @Override
  public long estimatedRows() {
    return (long) bottom(grid) - firstData();
  }

  @Override
  public void close() {
    loaded.values().forEach(Grid::close);
  }

  private final class SheetBatch implements Batch {
    private final int first;
    private final int size;

    SheetBatch(int first, int size) {
      this.first = first;
      this.size = size;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      for (int c = 0; c < columns.length; c++) {
        for (int i = from; i < to; i++) {
          grid.read(first + rows[i], positions[columns[c]], into[c]);
        }
        options.applyNulls(into[c], into[c].size() - (to - from));
      }
    }

    @Override
    public String locate(int row) {
      return "row " + grid.number(first + row);
    }
  }
}
