package io.tabledelta.connectors.evidence;

import io.tabledelta.plan.ColumnPair;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Run;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a {@link Sample}. It is the same whatever the thread count, and once full costs nothing.
 */
final class Sampler implements ChangeSink {
  private static final int LONGEST_VALUE = 2000;

  /** The memory that a stream may take for each row that it was asked to keep. */
  private static final long BYTES_PER_ROW = 1500;

  private final int examples;
  private final Map<ChangeKind, Kept> streams = new EnumMap<>(ChangeKind.class);
  private List<Summary.Column> counts = List.of();
  private List<ColumnPair> columns = List.of();
  private @Nullable RowReader reader;
  private @Nullable ChangeCounter counter;

  /** Keeps {@code examples} rows of each stream, and up to {@code rows} while they are small. */
  Sampler(int examples, ToIntFunction<ChangeKind> rows) {
    this.examples = examples;
    for (ChangeKind kind : EnumSet.complementOf(EnumSet.of(ChangeKind.UNCHANGED))) {
      streams.put(kind, new Kept(Math.max(examples, rows.applyAsInt(kind))));
    }
  }

  @Override
  public boolean needsWholeRows() {
    return false;
  }

  @Override
  public Set<ChangeKind> kinds() {
    return streams.keySet();
  }

  @Override
  public void expect(Summary summary) {
    counts = summary.columns();
  }

  @Override
  public void begin(Layout layout, Run run) {
    columns = layout.plan().pairs();
    reader = new RowReader(layout.plan(), LONGEST_VALUE);
    counter = new ChangeCounter(layout.plan(), examples > 0 ? counts : List.of(), reader);
  }

  @Override
  public void accept(Changes changes) {
    prepare(changes).run();
  }

  @Override
  public Runnable prepare(Changes changes) {
    Kept kept = Objects.requireNonNull(streams.get(changes.kind()));
    List<Row> rows = Objects.requireNonNull(reader).read(changes, kept.room);
    return () -> {
      rows.forEach(kept::offer);
      if (changes.kind().isChanged()) {
        Objects.requireNonNull(counter).count(changes);
      }
    };
  }

  Sample sample() {
    Map<ChangeKind, List<Row>> rows = new EnumMap<>(ChangeKind.class);
    streams.forEach((kind, kept) -> rows.put(kind, List.copyOf(kept.rows)));
    return new Sample(columns, rows, Objects.requireNonNull(counter).commonest(examples));
  }

  private final class Kept {
    private final List<Row> rows = new ArrayList<>();
    private final int most;
    private long weight;

    /** How many more rows are wanted. Threads that prepare later rows may see an earlier value. */
    private volatile int room;

    Kept(int most) {
      this.most = most;
      this.room = most;
    }

    void offer(Row row) {
      if (room > 0) {
        rows.add(row);
        weight += row.weight();
        boolean heavy = rows.size() >= examples && weight > Math.max(most, 1000) * BYTES_PER_ROW;
        room = heavy ? 0 : most - rows.size();
      }
    }
  }
}
