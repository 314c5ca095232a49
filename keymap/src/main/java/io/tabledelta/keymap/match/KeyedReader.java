package io.tabledelta.keymap.match;

import static java.util.Objects.requireNonNullElseGet;

import io.tabledelta.bind.Keys;
import io.tabledelta.column.Batch;
import io.tabledelta.column.BatchView;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Title;
import io.tabledelta.value.Notation;
import io.tabledelta.value.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Facts with a surrogate key as their last column. A batch is looked up as it is scanned, so any
 * number of these, one around the other, share one pass over the facts.
 */
public final class KeyedReader implements TableReader {
  private final Facts facts;
  private final TableReader reader;
  private final Directory directory;
  private final UnknownFacts unknown;
  private final Schema schema;
  private final int added;
  private final Keys keys;
  private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();

  public KeyedReader(Facts facts, Directory directory, UnknownFacts unknown) {
    this.facts = facts;
    this.reader = facts.input.reader();
    this.directory = directory;
    this.unknown = unknown;
    this.added = facts.input.schema().size();
    this.schema =
        new Schema(
            Stream.concat(facts.input.schema().fields().stream(), Stream.of(unknown.surrogate()))
                .toList());
    this.keys = facts.keys(directory);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<Split> splits(int[] columns) {
    int[] own = IntStream.of(columns).filter(column -> column < added).toArray();
    if (own.length == columns.length && !unknown.areRejected()) {
      return reader.splits(columns);
    }
    List<Split> splits = reader.splits(Schema.union(own, facts.searched()));
    Scan scan = new Scan(splits.size());
    return IntStream.range(0, splits.size())
        .<Split>mapToObj(s -> batches -> scan.lookUp(splits.get(s), s, batches))
        .toList();
  }

  /** One pass over the facts, which at its end tells how many were unknown. */
  private final class Scan {
    private final AtomicInteger unfinished;
    private final LongAdder missed = new LongAdder();

    Scan(int splits) {
      this.unfinished = new AtomicInteger(splits);
    }

    void lookUp(Split split, int position, Consumer<Batch> batches) {
      long[] before = {0};
      split.scan(
          batch -> {
            Worker worker = requireNonNullElseGet(idle.poll(), Worker::new);
            worker.piece.load(batch, position, before[0], facts.searched());
            before[0] += batch.size();
            Batch keyed = worker.keyed(batch, missed);
            idle.add(worker);
            batches.accept(keyed);
          });
      if (unfinished.decrementAndGet() == 0) {
        unknown.warn(missed.sum(), facts.run);
      }
    }
  }

  private final class Worker {
    final Facts.Piece piece = facts.new Piece(directory.index(), keys);
    final Cells surrogates = new Cells(unknown.surrogate().type(), facts.run.allocator());

    Batch keyed(Batch batch, LongAdder missed) {
      surrogates.clear();
      int count = unknown.addSurrogates(piece, surrogates);
      missed.add(count);
      Map<Integer, String> faults = batch.faults();
      if (count > 0 && unknown.areRejected()) {
        faults = new HashMap<>(faults);
        for (int row = 0; row < batch.size(); row++) {
          if (!piece.resolver.isKnown(row)) {
            faults.putIfAbsent(
                row,
                "%s has no %s for the fact"
                    .formatted(directory.description().dimension(), unknown.surrogate().name()));
          }
        }
      }
      return new Keyed(
          batch,
          added,
          new StoredBatch(new Cells[] {surrogates}, batch.size(), facts.run.allocator()),
          faults);
    }
  }

  private record Keyed(Batch batch, int added, StoredBatch surrogates, Map<Integer, String> faults)
      implements BatchView {
    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      BatchView.readMapped(
          batch,
          columns,
          rows,
          from,
          to,
          into,
          (column, cells) -> {
            if (column != added) {
              return column;
            }
            surrogates.column(0).read(0, rows, from, to, cells);
            return FILLED;
          });
    }

    @Override
    public void release() {
      batch.release();
    }

    @Override
    public void close() {
      surrogates.close();
      batch.close();
    }
  }

  /** The lookup and what reads its result share one profile of each of the facts' columns. */
  @Override
  public TextColumn.@Nullable Profiler profiler(int column) {
    return column < added ? facts.input.text(column).profiles() : null;
  }

  @Override
  public List<String> doubts() {
    return reader.doubts();
  }

  @Override
  public List<Title> titles() {
    return reader.titles();
  }

  @Override
  public Notation notation() {
    return reader.notation();
  }

  @Override
  public boolean isRemote() {
    return reader.isRemote();
  }

  @Override
  public long estimatedRows() {
    return reader.estimatedRows();
  }

  @Override
  public void verifyUnchanged() {
    reader.verifyUnchanged();
    directory.index().verifyUnchanged();
  }

  @Override
  public void close() {
    reader.close();
  }
}
