package io.tabledelta.load;

import io.tabledelta.bind.EqualKeys;
import io.tabledelta.bind.Source;
import io.tabledelta.bind.SubstitutedBatch;
import io.tabledelta.change.ChangeCursor;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.RowRange;
import io.tabledelta.change.TableRows;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.PerColumn;
import io.tabledelta.plan.Plan;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Spellings;
import io.tabledelta.versions.VersionBatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** What a comparison of bytes leaves in doubt, where the dimension's database has the last word. */
final class DatabaseQuestions {
  /** A cell of the source, by its row's id, that differs from the stored one. */
  private record ChangedCell(int id, String stored, String given) {}

  private DatabaseQuestions() {}

  /** Whether a comparison under this plan could leave any. */
  static boolean mayArise(Plan plan, Input table) {
    Spellings spellings = table.reader().spellings();
    return spellings != null
        && plan.pairs().stream()
            .anyMatch(
                pair -> {
                  Field field = table.schema().field(pair.oldColumn());
                  return spellings.respells(field)
                      || spellings.checks(field)
                      || (plan.keys().contains(pair) && spellings.decidesEquality(field));
                });
  }

  /** Notes the source's keys that have no row, or only one that has ended or is marked. */
  static void noteKeys(ChangeSet compared, EqualKeys keys) {
    List<BitSet> unusual =
        compared.matched().older().batches().stream().map(DatabaseQuestions::unusual).toList();
    List<Batch> batches = compared.matched().newer().batches();
    IntUnaryOperator partners = compared.matched().partners();
    for (int b = 0; b < batches.size(); b++) {
      int first = TableRows.id(b, 0);
      int[] rows =
          IntStream.range(0, batches.get(b).size())
              .filter(
                  row -> {
                    int old = partners.applyAsInt(first + row);
                    return old == TableRows.NONE
                        || unusual.get(TableRows.batchOf(old)).get(TableRows.rowOf(old));
                  })
              .toArray();
      if (rows.length > 0) {
        keys.doubtDistinct(batches.get(b), rows);
      }
    }
  }

  /**
   * Prefers the stored spellings, those of current rows first. Returns whether the table has some
   * key in several.
   */
  static boolean preferStored(List<Batch> stored, EqualKeys keys) {
    boolean differ = false;
    for (Batch batch : stored) {
      BitSet current = unusual(batch);
      current.flip(0, batch.size());
      differ |= keys.observe(batch, true, current);
    }
    for (Batch batch : stored) {
      BitSet ended = unusual(batch);
      differ |= !ended.isEmpty() && keys.observe(batch, true, ended);
    }
    return differ;
  }

  private static BitSet unusual(Batch batch) {
    return batch instanceof VersionBatch versions ? versions.unusualRows() : new BitSet();
  }

  /** The options, with every stored spelling of the values of {@code --scope}. */
  static DimensionOptions widenScope(
      DimensionOptions given, Dimension dimension, Spellings spellings) {
    DimensionOptions options = given.copy();
    for (PerColumn.Entry<String> entry : given.scope.entries()) {
      int column = dimension.find(entry.column());
      if (column != Dimension.NONE && spellings.decidesEquality(dimension.schema().field(column))) {
        for (String stored :
            spellings.findEqual(dimension.schema().field(column), List.of(entry.value()))) {
          options.scope = options.scope.with(stored, entry.column());
        }
      }
    }
    return options;
  }

  /** The source's batches, with the stored text in each changed cell that would be stored as it. */
  static List<Batch> settleCells(ChangeSet compared, Schema table, Spellings spellings) {
    List<Batch> batches = compared.matched().newer().batches();
    Map<Integer, Map<Integer, Map<Integer, String>>> byBatch = new HashMap<>();
    List<ColumnPair> pairs = compared.binding().plan().compared();
    for (int p = 0; p < pairs.size(); p++) {
      ColumnPair pair = pairs.get(p);
      Field field = table.field(pair.oldColumn());
      List<ChangedCell> cells =
          spellings.respells(field) ? changedCells(compared, p, field) : List.of();
      List<String> cast = spellings.asStored(field, cells.stream().map(c -> c.given).toList());
      for (int c = 0; c < cells.size(); c++) {
        ChangedCell cell = cells.get(c);
        if (cell.stored.equals(cast.get(c))) {
          byBatch
              .computeIfAbsent(TableRows.batchOf(cell.id), _ -> new HashMap<>())
              .computeIfAbsent(pair.newColumn(), _ -> new HashMap<>())
              .put(TableRows.rowOf(cell.id), cell.stored);
        }
      }
    }
    return IntStream.range(0, batches.size())
        .mapToObj(b -> SubstitutedBatch.of(batches.get(b), byBatch.getOrDefault(b, Map.of())))
        .toList();
  }

  /** The source's batches, with each cell that the database respells as it would be stored. */
  static List<Batch> respell(
      List<Batch> batches, Source source, Schema table, Spellings spellings, Run run) {
    List<ColumnPair> pairs =
        source.plan().compared().stream()
            .filter(pair -> spellings.respells(table.field(pair.oldColumn())))
            .toList();
    Rows cells = Rows.empty(source.input().schema(), run.allocator());
    List<Batch> respelled = new ArrayList<>();
    for (Batch batch : batches) {
      Map<Integer, Map<Integer, String>> texts = new HashMap<>();
      for (ColumnPair pair : pairs) {
        cells.load(batch, new int[] {pair.newColumn()});
        Cells given = cells.column(pair.newColumn());
        Field field = table.field(pair.oldColumn());
        int[] rows =
            IntStream.range(0, batch.size()).filter(row -> fits(given, row, field)).toArray();
        List<String> stored =
            spellings.asStored(field, IntStream.of(rows).mapToObj(given::string).toList());
        for (int i = 0; i < rows.length; i++) {
          if (!stored.get(i).equals(given.string(rows[i]))) {
            texts
                .computeIfAbsent(pair.newColumn(), _ -> new HashMap<>())
                .put(rows[i], stored.get(i));
          }
        }
      }
      respelled.add(SubstitutedBatch.of(batch, texts));
    }
    return respelled;
  }

  private static boolean fits(Cells cells, int row, Field column) {
    return !cells.isNull(row) && column.domain().refusal(cells, row) == null;
  }

  private static List<ChangedCell> changedCells(ChangeSet compared, int position, Field field) {
    ColumnPair pair = compared.binding().plan().compared().get(position);
    Set<ChangeKind> differing =
        EnumSet.complementOf(EnumSet.of(ChangeKind.UNCHANGED, ChangeKind.NEW, ChangeKind.DELETED));
    List<ChangedCell> cells = new ArrayList<>();
    try (ChangeCursor rows = compared.cursor()) {
      for (RowRange range : compared.ranges(differing)) {
        rows.load(range);
        Cells stored = rows.oldCells(pair.oldColumn())[0];
        Cells given = rows.newCells(pair.newColumn())[0];
        for (int row = 0; row < rows.size(); row++) {
          if (rows.verdict(position, row) == Verdict.CHANGED
              && !stored.isNull(row)
              && fits(given, row, field)) {
            cells.add(new ChangedCell(rows.id(row), stored.string(row), given.string(row)));
          }
        }
      }
    }
    return cells;
  }
}
