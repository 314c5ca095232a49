package io.tabledelta.history;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.CellComparer;
import io.tabledelta.bind.ColumnBinding;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.rule.Verdict;
import io.tabledelta.spill.PackedRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The rows of a few keys, with their cells, and the rules that compare any two of them. A pair of
 * columns goes by its position in the plan. One thread's reusable workspace.
 */
final class KeyGroup {

  private final RowsByKey index;
  private final List<ColumnPair> pairs;
  private final int[] storedColumns;
  private final Rows source;
  private final Rows stored;

  /** For each pair, its column of {@link #stored}. */
  private final Cells[] storedByPair;

  private final PackedRows sourcePacking;
  private final PackedRows storedPacking;
  private final CellComparer[] withStored;
  private final CellComparer[] withinSource;
  private List<List<DatedRow>> sourceRows = List.of();
  private List<List<DatedRow>> storedRows = List.of();
  private int firstKey;

  /** {@code storedColumns} are those that the index has packed, in order. */
  KeyGroup(RowsByKey index, Binding binding, int[] storedColumns, Allocator allocator) {
    this.index = index;
    this.pairs = binding.plan().pairs();
    this.storedColumns = storedColumns;
    this.source = Rows.empty(binding.newer().schema().select(Plan.newColumns(pairs)), allocator);
    this.stored = Rows.empty(binding.older().schema().select(storedColumns), allocator);
    this.storedByPair = pairs.stream().map(pair -> stored(pair.oldColumn())).toArray(Cells[]::new);
    this.sourcePacking = new PackedRows(source.schema());
    this.storedPacking = new PackedRows(stored.schema());
    this.withStored = new CellComparer[pairs.size()];
    this.withinSource = new CellComparer[pairs.size()];
    for (int pair = 0; pair < pairs.size(); pair++) {
      ColumnBinding column = binding.column(pairs.get(pair));
      withStored[pair] = new CellComparer(column, allocator);
      withinSource[pair] = new CellComparer(column.withinNew(), allocator);
    }
  }

  /** Becomes the keys numbered {@code from} up to {@code to}. */
  void load(int from, int to) {
    firstKey = from;
    sourceRows = load(false, from, to, sourcePacking, source);
    storedRows = load(true, from, to, storedPacking, stored);
  }

  private List<List<DatedRow>> load(
      boolean isStored, int from, int to, PackedRows packing, Rows into) {
    LongStream.Builder cells = LongStream.builder();
    List<List<DatedRow>> rows = index.read(isStored, from, to, cells);
    into.clear();
    packing.unpack(cells.build().toArray(), into.schema().allColumns(), into.columns());
    return rows;
  }

  List<DatedRow> sourceRows(int key) {
    return sourceRows.get(key - firstKey);
  }

  List<DatedRow> storedRows(int key) {
    return storedRows.get(key - firstKey);
  }

  /** A column of the stored rows, by its position in their table. */
  Cells stored(int column) {
    return stored.column(Arrays.binarySearch(storedColumns, column));
  }

  /** The column that has a row's cell of a pair. */
  Cells cells(DatedRow row, int pair) {
    return row.is(DatedRow.STORED) ? storedByPair[pair] : source.column(pair);
  }

  boolean isNull(DatedRow row, int pair) {
    return cells(row, pair).isNull(row.position());
  }

  Verdict compare(DatedRow older, DatedRow newer, int pair) {
    Cells left = cells(older, pair);
    Cells right = cells(newer, pair);
    if (!newer.is(DatedRow.STORED)) {
      return (older.is(DatedRow.STORED) ? withStored : withinSource)
          [pair].compare(left, older.position(), right, newer.position());
    }
    if (!older.is(DatedRow.STORED)) {
      return compare(newer, older, pair);
    }
    return left.identical(older.position(), right, newer.position())
        ? Verdict.EQUAL
        : Verdict.CHANGED;
  }

  boolean differ(DatedRow older, DatedRow newer, int pair) {
    return compare(older, newer, pair) == Verdict.CHANGED;
  }

  String show(DatedRow row, int pair) {
    return pairs.get(pair).show(cells(row, pair), row.position());
  }

  /** The cells of the key's parts, which come first among the pairs. */
  Cells[] key(DatedRow row, int parts) {
    return IntStream.range(0, parts).mapToObj(part -> cells(row, part)).toArray(Cells[]::new);
  }
}
