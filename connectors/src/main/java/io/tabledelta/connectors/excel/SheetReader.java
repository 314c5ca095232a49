package io.tabledelta.connectors.excel;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Headers;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.format.StrayRows;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** An open sheet: its header found, and the columns that hold anything. */
final class SheetReader implements TableReader {
  private final String name;
  private final Grid grid;
  private final Notation notation;
  private final ReadOptions options;
  private final Run run;
  private final int top;
  private final int bottom;
  private int header;

  /** For each column of the table, its position in the sheet. */
  private int[] positions;

  SheetReader(String name, Grid grid, Notation notation, ReadOptions options, Run run) {
    this.name = name;
    this.grid = grid;
    this.notation = notation;
    this.options = options;
    this.run = run;
    this.top =
        (int)
            IntStream.range(0, grid.size())
                .takeWhile(row -> grid.number(row) <= options.skipRows())
                .count();
    this.bottom = grid.size() - options.footerRows();
    if (top >= bottom) {
      grid.close();
      throw new TableDeltaException(
          name + " is empty: it has no header. Name the sheet that holds the table, after a #.");
    }
    this.header = top;
    this.positions = usedColumns();
  }

  private int[] usedColumns() {
    BitSet used = new BitSet();
    try (Cells cell = new Cells(ColumnType.UNTYPED, run.allocator())) {
      for (int row = header; row < bottom; row++) {
        for (int column = used.nextClearBit(0);
            column < grid.width(row);
            column = used.nextClearBit(column + 1)) {
          cell.clear();
          grid.read(row, column, cell);
          used.set(column, !cell.isNull(0));
        }
      }
    }
    // With no header, columns are known by position, so an empty one must keep its place.
    return options.header() ? used.stream().toArray() : IntStream.range(0, used.length()).toArray();
  }

  private List<String> texts(int row, int[] columns) {
    try (Cells cells = new Cells(ColumnType.UNTYPED, run.allocator())) {
      IntStream.of(columns).forEach(column -> grid.read(row, column, cells));
      return IntStream.range(0, columns.length)
          .mapToObj(c -> cells.isNull(c) ? "" : cells.string(c))
          .toList();
    }
  }

  private IntStream firstRows(int from) {
    return IntStream.range(from, Math.min(bottom, from + Headers.SEARCHED_ROWS));
  }

  @Override
  public void expect(List<String> key, List<String> otherSide) {
    if (options.header()) {
      List<List<String>> rows =
          firstRows(top)
              .mapToObj(row -> texts(row, IntStream.range(0, grid.width(row)).toArray()))
              .toList();
      header = top + Math.max(0, Headers.find(rows, key, otherSide));
      positions = usedColumns();
    }
  }

  @Override
  public Schema schema() {
    return Headers.schema(
        options.header() ? texts(header, positions) : Collections.nCopies(positions.length, ""));
  }

  private int firstData() {
    return (int) Math.min(bottom, (long) header + options.rowsOfHeader());
  }

  @Override
  public List<String> doubts() {
    return StrayRows.find(
        firstRows(firstData()).mapToObj(this::stray).toList(), stray(bottom - 1), options);
  }

  private StrayRows.Row stray(int row) {
    return new StrayRows.Row(texts(row, positions), () -> name + ", row " + grid.number(row));
  }

  @Override
  public List<Split> splits(int[] columns) {
    Headers.reportSkipped(name, header - top, "row " + grid.number(header), options, run);
    List<Split> splits = new ArrayList<>();
    for (int first = firstData(); first < bottom; first += run.batchRows()) {
      Batch batch = new SheetBatch(first, Math.min(run.batchRows(), bottom - first));
      splits.add(batches -> batches.accept(batch));
    }
    return splits;
  }

  @Override
  public Notation notation() {
    return notation;
  }

  @Override
  public long estimatedRows() {
    return (long) bottom - firstData();
  }

  @Override
  public void close() {
    grid.close();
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
