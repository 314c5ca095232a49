package io.tabledelta.history;

import static java.util.Objects.requireNonNull;

import io.tabledelta.bind.Binding;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.change.ColumnTallies;
import io.tabledelta.change.ColumnTally;
import io.tabledelta.change.Marks;
import io.tabledelta.change.MatchedRows;
import io.tabledelta.change.RowMarks;
import io.tabledelta.change.TableRows;
import io.tabledelta.change.Verdicts;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.rule.Verdict;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Gathers from all threads what became of each source row, and makes the change set of it. */
final class DatedOutcomes {
  // A key's rows lie anywhere in the source, so a row's outcome is in one place: one more than its
  // partner's id, its stream's mark, and its verdicts.
  private static final int PARTNER = 0;
  private static final int STREAM = 4;
  private static final int VERDICTS = 5;

  private final Binding binding;
  private final List<ColumnPair> pairs;

  /** The position among the pairs of each compared column. */
  private final int[] comparedPairs;

  private final MatchedRows matched;
  private final RowMarks streams;
  private final ColumnTallies tallies;
  private final Map<Integer, String> reasons = new ConcurrentHashMap<>();
  final Remarks remarks = new Remarks();
  private final Run run;

  /** For each source batch, the address of its rows' outcomes. */
  private final long[] outcomes;

  private final int outcomeBytes;

  // The old side is each key's latest version, then all versions, then the source's own rows.
  private final int firstStored;
  private final int firstSource;

  DatedOutcomes(
      Binding binding, List<Batch> latest, List<Batch> stored, List<Batch> source, Run run) {
    this.binding = binding;
    this.pairs = binding.plan().pairs();
    this.comparedPairs = binding.plan().compared().stream().mapToInt(pairs::indexOf).toArray();
    this.run = run;
    this.firstStored = TableRows.id(latest.size(), 0);
    this.firstSource = TableRows.id(latest.size() + stored.size(), 0);
    List<Batch> older = new ArrayList<>(latest);
    older.addAll(stored);
    source.forEach(batch -> older.add(new SourceAsOld(batch, binding, run.allocator())));
    Region region = new Region(run.allocator());
    this.outcomeBytes = (VERDICTS + Verdicts.rowBytes(comparedPairs.length) + 7) & -8;
    this.outcomes =
        source.stream()
            .mapToLong(batch -> region.allocate((long) outcomeBytes * batch.size()))
            .toArray();
    this.matched =
        new MatchedRows(
            binding,
            new TableRows(binding.older(), older, latest.stream().mapToLong(Batch::size).sum()),
            new TableRows(binding.newer(), source),
            id -> Memory.getInt(outcome(id) + PARTNER) - 1,
            new Verdicts(source.size(), comparedPairs.length));
    this.streams = new RowMarks(matched.older(), matched.newer(), run.allocator());
    this.tallies = new ColumnTallies(binding);
  }

  private long outcome(int newId) {
    return outcomes[TableRows.batchOf(newId)] + (long) outcomeBytes * TableRows.rowOf(newId);
  }

  void reject(int id, String reason) {
    Memory.putByte(outcome(id) + STREAM, (byte) RowMarks.of(ChangeKind.REJECTED));
    reasons.put(id, reason);
  }

  /** Marks a key's latest version as one whose key the source lacks. */
  void markMissing(int latestId) {
    streams.set(true, latestId, RowMarks.of(ChangeKind.DELETED));
  }

  /** Records the changes of a group's keys. For one thread. */
  final class Recorder {
    private final KeyGroup group;
    private final List<ColumnTally> own = tallies.forThread();
    private final Rows left = cellsFor(binding.older(), Plan.oldColumns(pairs));
    private final Rows earlier = cellsFor(binding.newer(), Plan.newColumns(pairs));
    private final Rows right = cellsFor(binding.newer(), Plan.newColumns(pairs));

    Recorder(KeyGroup group) {
      this.group = group;
    }

    private Rows cellsFor(Input side, int[] columns) {
      return Rows.empty(side.schema().select(columns), run.allocator());
    }

    void record(List<DatedChange> changes) {
      long sum = 0;
      for (DatedChange change : changes) {
        sum += Memory.getByte(outcome(change.row.id()));
      }
      Memory.consume(sum);
      changes.forEach(this::record);
    }

    private void record(DatedChange change) {
      long outcome = outcome(change.row.id());
      Memory.putByte(outcome + STREAM, (byte) RowMarks.of(change.kind));
      DatedRow partner = change.partner;
      if (partner != null) {
        int first = partner.is(DatedRow.STORED) ? firstStored : firstSource;
        Memory.putInt(outcome + PARTNER, first + partner.id() + 1);
      }
      for (int column = 0; column < comparedPairs.length && change.verdicts.length > 0; column++) {
        Verdict verdict = change.verdicts[comparedPairs[column]];
        if (ColumnTally.counts(verdict, change.kind)) {
          Verdicts.set(outcome + VERDICTS, column, verdict);
          if (!own.get(column).countUnseen(verdict)) {
            tally(own.get(column), change, comparedPairs[column]);
          }
        }
      }
    }

    private void tally(ColumnTally tally, DatedChange change, int pair) {
      DatedRow before = change.compared[pair];
      Cells older = only(before, pair, before.is(DatedRow.STORED) ? left : earlier);
      Cells newer = only(requireNonNull(change.values[pair]), pair, right);
      tally.count(change.verdicts[pair], older, newer, 0, change.row.id());
    }

    private Cells only(DatedRow row, int pair, Rows workspace) {
      Cells cell = workspace.column(pair);
      cell.clear();
      cell.addView(group.cells(row, pair), row.position());
      return cell;
    }
  }

  ChangeSet finish() {
    run.workers()
        .forEachInRanges(
            outcomes.length,
            () -> {
              Verdicts.Writer verdicts = matched.verdicts().new Writer(run.allocator());
              return batch -> finish(batch, verdicts);
            });
    return new ChangeSet(matched, streams.finish(run), tallies.total(), reasons, run);
  }

  private void finish(int batch, Verdicts.Writer verdicts) {
    Marks marks = streams.batch(false, batch);

    for (int row = 0; row < marks.size(); row++) {
      long outcome = outcome(TableRows.id(batch, row));
      marks.set(row, Memory.getByte(outcome + STREAM));
      verdicts.setAll(row, outcome + VERDICTS);
    }
    verdicts.finish(batch);
  }

  /** A source batch under the destination's columns, as the old side of its keys' later rows. */
  private record SourceAsOld(Batch batch, Binding binding, Allocator allocator) implements Batch {
    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      List<ColumnPair> pairs = binding.plan().pairs();
      List<Integer> fed = IntStream.of(Plan.oldColumns(pairs)).boxed().toList();
      int[] feeding = Plan.newColumns(pairs);
      try (Rows own = Rows.empty(binding.newer().schema().select(feeding), allocator)) {
        batch.read(feeding, rows, from, to, own.columns());
        for (int i = 0; i < columns.length; i++) {
          int pair = fed.indexOf(columns[i]);
          for (int row = 0; row < to - from; row++) {
            if (pair < 0) {
              into[i].addNull();
            } else if (into[i].type().isWord() == own.column(pair).type().isWord()
                && own.column(pair).type().kind() == into[i].type().kind()) {
              into[i].addCopy(own.column(pair), row);
            } else {
              Values.add(into[i], Values.text(own.column(pair), row));
            }
          }
        }
      }
    }
  }
}
