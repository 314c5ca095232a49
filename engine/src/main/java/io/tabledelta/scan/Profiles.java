package io.tabledelta.scan;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Profile;
import io.tabledelta.value.Reading;
import io.tabledelta.value.Scalar;
import io.tabledelta.value.TextParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The profiles of one table's text columns. Each costs a scan of its own, made by the first thread
 * to need it while the others wait.
 */
final class Profiles {
  /** After this many columns were profiled one by one, the next scan takes all that are left. */
  private static final int SINGLE_SCANS = 4;

  private record Subject(int column, @Nullable Reading kind) {}

  private final TableReader reader;
  private final Run run;
  private final Map<Subject, Profile> known = new ConcurrentHashMap<>();
  private int scans;

  Profiles(TableReader reader, Run run) {
    this.reader = reader;
    this.run = run;
  }

  /** A column's profile: as one kind of value, or as any if {@code kind} is null. */
  Profile of(int column, @Nullable Reading kind) {
    Subject subject = new Subject(column, kind);
    Profile profile = known.get(subject);
    return profile != null ? profile : compute(subject);
  }

  private synchronized Profile compute(Subject subject) {
    Subject asAnything = new Subject(subject.column(), null);
    if (!known.containsKey(subject) && !known.containsKey(asAnything)) {
      scan(
          scans++ < SINGLE_SCANS ? new int[] {subject.column()} : withTheRest(subject.column()),
          null);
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

  private int[] withTheRest(int column) {
    Schema schema = reader.schema();
    return IntStream.range(0, schema.size())
        .filter(c -> c == column || schema.field(c).type().kind() == Kind.UNTYPED)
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
    observers.forEach(observer -> observer.rows.close());
  }

  /** What one thread has seen. */
  private final class Observer {
    private final int[] columns;
    private final @Nullable Reading kind;
    private final Rows rows;
    private final Profile[] profiles;
    private final TextParser parser = new TextParser(reader.notation());
    private final Scalar value = new Scalar();

    Observer(int[] columns, @Nullable Reading kind) {
      this.columns = columns;
      this.kind = kind;
      this.rows = Rows.empty(reader.schema().select(columns), run.allocator());
      this.profiles = IntStream.of(columns).mapToObj(_ -> new Profile()).toArray(Profile[]::new);
    }

    void observe(Batch batch) {
      int[] open =
          IntStream.range(0, columns.length)
              .filter(c -> kind != null || !profiles[c].isText())
              .toArray();
      Cells[] cells = IntStream.of(open).mapToObj(rows::column).toArray(Cells[]::new);
      rows.clear();
      batch.read(IntStream.of(open).map(c -> columns[c]).toArray(), cells);
      for (int c : open) {
        profiles[c].observe(rows.column(c), parser, value, kind);
      }
      batch.close();
    }
  }
}
