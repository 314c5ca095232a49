package io.tabledelta.scan;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.ShortTextCache;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Profile;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.TextParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The profiles of one table's text columns. They cost a scan, made by the first thread to need one
 * while the others wait.
 */
final class Profiles {
  /** After this many scans for only the columns in demand, the next takes all that are left. */
  private static final int NARROW_SCANS = 4;

  private record Subject(int column, @Nullable Reading kind) {}

  private final TableReader reader;
  private final Run run;
  private final Map<Subject, Profile> known = new ConcurrentHashMap<>();
  private final Set<Integer> expected = ConcurrentHashMap.newKeySet();
  private int scans;

  Profiles(TableReader reader, Run run) {
    this.reader = reader;
    this.run = run;
  }

  TextColumn.Profiler of(int column) {
    TextColumn.Profiler given = reader.profiler(column);
    return given != null
        ? given
        : new TextColumn.Profiler() {
          @Override
          public Profile of(@Nullable Reading kind) {
            return find(column, kind);
          }

          @Override
          public void expect() {
            expected.add(column);
          }

          @Override
          public boolean isKnown() {
            return known.containsKey(new Subject(column, null));
          }
        };
  }

  private Profile find(int column, @Nullable Reading kind) {
    Subject subject = new Subject(column, kind);
    Profile profile = known.get(subject);
    return profile != null ? profile : compute(subject);
  }

  private synchronized Profile compute(Subject subject) {
    Subject asAnything = new Subject(subject.column(), null);
    if (!known.containsKey(subject) && !known.containsKey(asAnything)) {
      expected.add(subject.column());
      scan(unknownColumns(scans++ >= NARROW_SCANS), null);
    }
    if (!known.containsKey(subject)) {
      // A profile stops looking at a kind once a cell refutes it, and then says too little of it.
      Profile general = Objects.requireNonNull(known.get(asAnything));
      if (general.fits(Objects.requireNonNull(subject.kind()))) {
        known.put(subject, general);
      } else {
        scan(new int[] {subject.column()}, subject.kind());
      }
    }
    return Objects.requireNonNull(known.get(subject));
  }

  private int[] unknownColumns(boolean all) {
    Schema schema = reader.schema();
    return IntStream.range(0, schema.size())
        .filter(c -> expected.contains(c) || (all && schema.field(c).type().kind() == Kind.UNTYPED))
        .filter(c -> !known.containsKey(new Subject(c, null)))
        .toArray();
  }

  private void scan(int[] columns, @Nullable Reading kind) {
    List<Split> splits = reader.splits(columns);
    List<Observer> observers = new ArrayList<>();
    run.workers()
        .forEach(
            splits.size(),
            () -> {
              Observer observer = new Observer(columns, kind);
              synchronized (observers) {
                observers.add(observer);
              }
              return split -> splits.get(split).scan(observer::observe);
            });
    for (int c = 0; c < columns.length; c++) {
      Profile whole = new Profile();
      for (Observer observer : observers) {
        whole.add(observer.profiles[c]);
      }
      known.put(new Subject(columns[c], kind), whole);
    }
    observers.forEach(Observer::close);
  }

  /** What one thread has seen. */
  private final class Observer {
    private final int[] columns;
    private final @Nullable Reading kind;
    private final Rows rows;
    private final Profile[] profiles;
    private final ShortTextCache[] seen;
    private final TextParser parser = new TextParser(reader.notation());
    private final Scalar value = new Scalar();

    /** The columns that may still tell something, and their cells. */
    private int[] open;

    private Cells[] cells;

    Observer(int[] columns, @Nullable Reading kind) {
      this.columns = columns;
      this.kind = kind;
      this.rows = Rows.empty(reader.schema().select(columns), run.allocator());
      this.profiles = IntStream.of(columns).mapToObj(_ -> new Profile()).toArray(Profile[]::new);
      this.seen =
          IntStream.of(columns)
              .mapToObj(_ -> new ShortTextCache(run.allocator()))
              .toArray(ShortTextCache[]::new);
      this.open = columns;
      this.cells = rows.columns();
    }

    private void findOpen() {
      int[] places =
          IntStream.range(0, columns.length)
              .filter(c -> kind != null || !profiles[c].isText())
              .toArray();
      open = IntStream.of(places).map(c -> columns[c]).toArray();
      cells = IntStream.of(places).mapToObj(rows::column).toArray(Cells[]::new);
    }

    void close() {
      rows.close();
      Stream.of(seen).forEach(ShortTextCache::close);
    }

    /** A date or a flag tells nothing the second time. */
    private static void dropSeen(Cells cells, ShortTextCache seen) {
      for (int row = 0; row < cells.size(); row++) {
        if (seen.find(cells, cells, row) == ShortTextCache.MISS) {
          seen.put(1);
        } else {
          cells.set(row, 0, Cells.NULL);
        }
      }
    }

    void observe(Batch batch) {
      rows.clear();
      batch.read(open, cells);
      for (int c = 0; c < columns.length; c++) {
        if (kind == null && !profiles[c].fits(Reading.POINT)) {
          dropSeen(rows.column(c), seen[c]);
        }
        profiles[c].observe(rows.column(c), 0, rows.column(c).size(), parser, value, kind);
        if (kind == null && rows.column(c).size() > 0 && profiles[c].isText()) {
          findOpen();
        }
      }
      batch.close();
    }
  }
}
