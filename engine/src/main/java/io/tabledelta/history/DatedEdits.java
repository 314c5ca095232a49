package io.tabledelta.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Workers;
import io.tabledelta.value.Values;
import io.tabledelta.versions.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys' versions, as they will be, into the rows of a few edits, a group of keys at a time.
 */
final class DatedEdits {
  /** The edits, in the order of their applying. */
  enum Kind {
    /** Stored versions with only another end or number. */
    RANGE,
    /** Stored versions with other values or marks. */
    VALUES,
    NEW_VERSION,
    NEW_KEY
  }

  /** The versions that are written next. */
  private record Planned(Version[] versions, KeyGroup group) implements WrittenVersions {
    Planned(List<Version> versions, KeyGroup group) {
      this(versions.toArray(new Version[0]), group);
    }

    Version get(int row) {
      return versions[row];
    }

    @Override
    public long start(int row) {
      return get(row).start;
    }

    @Override
    public long end(int row) {
      return get(row).end;
    }

    @Override
    public long number(int row) {
      return get(row).number;
    }

    @Override
    public @Nullable String keyText(int part, int row) {
      DatedRow key = requireNonNullElse(get(row).origin, get(row).values[part]);
      return Values.text(group.cells(key, part), key.position());
    }
  }

  /** Most cells are a pair's, so this filler has a loop of its own. */
  private record ValueFiller(VersionValues values, int pair) implements Filler<Planned> {
    @Override
    public IntConsumer bind(Planned planned, Cells into) {
      return row -> values.add(planned.get(row).values[pair], pair, into);
    }

    @Override
    public void addAll(Planned planned, int size, Cells into) {
      values.addAll(planned.versions(), pair, into);
    }
  }

  /** An edit's columns, as one thread fills them. */
  private record Shape(
      Action action,
      int[] match,
      TreeMap<Integer, Filler<Planned>> set,
      Map<Integer, Filler.Test<Planned>> altered) {}

  private final LoadContext context;
  private final Dimension dimension;
  private final EditColumns columns;
  private final Run run;

  /** For each kind and each group of keys, its rows. */
  private final Map<Kind, List<List<Batch>>> rows = new EnumMap<>(Kind.class);

  /** For each kind of update, the columns that it alters in some row. It writes no others. */
  private final Map<Kind, Set<Integer>> altered = new EnumMap<>(Kind.class);

  private final Map<Kind, Shape> shapes;
  private Surrogates.@Nullable Range newVersionKeys;

  /** {@code values} only shows which columns there are. */
  DatedEdits(LoadContext context, int groups, VersionValues values, Run run) {
    this.context = context;
    this.dimension = context.dimension();
    this.columns = new EditColumns(context);
    this.run = run;
    for (Kind kind : Kind.values()) {
      rows.put(kind, Stream.<List<Batch>>generate(ArrayList::new).limit(groups).toList());
      altered.put(kind, ConcurrentHashMap.newKeySet());
    }
    this.shapes = shapes(values);
  }

  private Map<Kind, Shape> shapes(VersionValues values) {
    Map<Kind, Shape> all = new EnumMap<>(Kind.class);
    Bookkeeping<Planned> bookkeeping = new Bookkeeping<>(context);
    for (Kind kind : Kind.values()) {
      boolean isUpdate = kind == Kind.RANGE || kind == Kind.VALUES;
      TreeMap<Integer, Filler<Planned>> set = new TreeMap<>();
      Map<Integer, Filler.Test<Planned>> tests = new HashMap<>();
      putBookkeeping(bookkeeping, isUpdate, set, tests);
      if (kind != Kind.RANGE) {
        putValues(values, kind, set, tests);
      }
      if (isUpdate) {
        tests.forEach(
            (column, test) ->
                set.computeIfPresent(column, (_, wanted) -> wanted.where(test, stored(column))));
        all.put(kind, new Shape(Action.UPDATE, columns.rowId(), set, tests));
      } else if (kind == Kind.NEW_VERSION && columns.needsCopy(set.keySet())) {
        all.put(kind, new Shape(Action.COPY, columns.rowId(), set, Map.of()));
      } else {
        IntStream.of(context.keys().columns()).forEach(part -> set.putIfAbsent(part, stored(part)));
        all.put(kind, new Shape(Action.INSERT, new int[0], set, Map.of()));
      }
    }
    return all;
  }

  private void putBookkeeping(
      Bookkeeping<Planned> bookkeeping,
      boolean isUpdate,
      Map<Integer, Filler<Planned>> set,
      Map<Integer, Filler.Test<Planned>> tests) {
    Map<Integer, Filler<Planned>> starting = bookkeeping.starting(false);
    Map<Integer, Filler<Planned>> ending = bookkeeping.ending();
    Map<Integer, Filler<Planned>> marking = bookkeeping.touching(true);
    set.putAll(isUpdate ? bookkeeping.stamping() : starting);
    for (SystemColumn system : SystemColumn.values()) {
      int column = dimension.column(system);
      Filler<Planned> usual = starting.get(column);
      Predicate<Version> isAltered = whenAltered(system);
      if (usual != null && isAltered != null) {
        tests.put(column, (planned, row) -> isAltered.test(planned.get(row)));
        set.put(
            column,
            switch (system) {
              case END, CURRENT ->
                  usual.where(
                      (planned, row) -> planned.get(row).isOpen(),
                      requireNonNull(ending.get(column)));
              case MARK ->
                  usual.where(
                      (planned, row) -> !planned.get(row).isMarked,
                      requireNonNull(marking.get(column)));
              default -> usual;
            });
      }
    }
  }

  /** When a stored version's column is written; null if it never is. */
  private static @Nullable Predicate<Version> whenAltered(SystemColumn system) {
    return switch (system) {
      case END -> version -> version.end != version.storedEnd;
      case CURRENT -> version -> version.isOpen() != (version.storedEnd == Timeline.NO_END);
      case VERSION -> version -> version.number != requireNonNull(version.stored).number();
      case MARK ->
          version -> version.isMarked != requireNonNull(version.stored).is(DatedRow.DELETED);
      case INFERRED ->
          version -> version.isInferred != requireNonNull(version.stored).is(DatedRow.INFERRED);
      case START, SURROGATE, DBT_ID, DBT_UPDATED -> null;
    };
  }

  private void putValues(
      VersionValues values,
      Kind kind,
      Map<Integer, Filler<Planned>> set,
      Map<Integer, Filler.Test<Planned>> tests) {
    List<ColumnPair> pairs = context.plan().pairs();
    IntStream.range(kind == Kind.NEW_KEY ? 0 : context.plan().keys().size(), pairs.size())
        .forEach(
            pair -> {
              int column = pairs.get(pair).oldColumn();
              set.put(column, new ValueFiller(values, pair));
              tests.put(
                  column,
                  (planned, row) -> !planned.get(row).values[pair].equals(planned.get(row).stored));
            });
    List<EditColumns.Companion> companions = columns.companions();
    IntStream.range(0, companions.size())
        .forEach(
            c -> {
              int column = companions.get(c).column();
              set.put(
                  column,
                  (planned, into) ->
                      row -> values.addPrevious(planned.get(row).previous[c], c, into));
              tests.put(
                  column, (planned, row) -> VersionValues.hasOtherPrevious(planned.get(row), c));
            });
  }

  private static Filler<Planned> stored(int column) {
    return (planned, into) -> {
      Cells cells = planned.group().stored(column);
      return row -> into.addView(cells, requireNonNull(planned.get(row).origin).position());
    };
  }

  /** Takes the versions of a group's keys, and then makes their rows. For one thread. */
  final class Writer {
    private final KeyGroup group;
    private final VersionValues values;
    private final Map<Kind, Shape> own;
    private final Map<Kind, List<Version>> pending = new EnumMap<>(Kind.class);
    private final Map<Kind, Rows> workspaces = new EnumMap<>(Kind.class);
    private final List<Predicate<Version>> rangeTests =
        Dimension.HISTORY.stream()
            .filter(system -> system != SystemColumn.START && dimension.has(system))
            .map(system -> requireNonNull(whenAltered(system)))
            .toList();

    Writer(KeyGroup group, VersionValues values) {
      this.group = group;
      this.values = values;
      this.own = shapes(values);
      own.forEach(
          (kind, shape) -> {
            pending.put(kind, new ArrayList<>());
            workspaces.put(
                kind, Rows.empty(columns.schema(shape.match, shape.set.keySet()), run.allocator()));
          });
    }

    void add(Version version) {
      Kind kind = kind(version);
      if (kind != null) {
        List<Version> versions = requireNonNull(pending.get(kind));
        version.position = versions.size();
        versions.add(version);
      }
    }

    private @Nullable Kind kind(Version version) {
      if (version.stored == null) {
        return version.origin == null ? Kind.NEW_KEY : Kind.NEW_VERSION;
      }
      if (values.isAltered(version)) {
        return Kind.VALUES;
      }
      return rangeTests.stream().anyMatch(test -> test.test(version)) ? Kind.RANGE : null;
    }

    /**
     * Appends the cell that identifies a new version, if the load makes it of the version alone.
     */
    void addIdentifier(Version version, Cells into) {
      Filler<Planned> filler =
          requireNonNull(own.get(Kind.NEW_VERSION)).set.get(dimension.identifier());
      if (filler == null) {
        into.addNull();
      } else {
        filler.bind(new Planned(List.of(version), group), into).accept(0);
      }
    }

    void finish(int groupNumber) {
      pending.forEach(
          (kind, versions) -> {
            for (int from = 0; from < versions.size(); from += run.batchRows()) {
              int to = Math.min(versions.size(), from + run.batchRows());
              batches(kind)
                  .get(groupNumber)
                  .add(write(kind, new Planned(versions.subList(from, to), group)));
            }
            versions.clear();
          });
    }

    private Batch write(Kind kind, Planned planned) {
      Shape shape = requireNonNull(own.get(kind));
      int size = planned.versions().length;
      shape.altered.forEach(
          (column, test) -> {
            if (IntStream.range(0, size).anyMatch(row -> test.passes(planned, row))) {
              requireNonNull(altered.get(kind)).add(column);
            }
          });
      List<Filler<Planned>> fillers = new ArrayList<>();
      IntStream.of(shape.match).forEach(column -> fillers.add(stored(column)));
      fillers.addAll(shape.set.values());
      Rows workspace = requireNonNull(workspaces.get(kind));
      Filler.fill(fillers, planned, size, workspace);
      return new StoredBatch(workspace.columns(), size, run.allocator());
    }
  }

  private List<List<Batch>> batches(Kind kind) {
    return requireNonNull(rows.get(kind));
  }

  /** How many rows of an edit a group has. */
  long count(Kind kind, int group) {
    return batches(kind).get(group).stream().mapToLong(Batch::size).sum();
  }

  private long count(Kind kind) {
    return IntStream.range(0, batches(kind).size()).mapToLong(group -> count(kind, group)).sum();
  }

  Summary.Written written() {
    return new Summary.Written(
        count(Kind.NEW_VERSION) + count(Kind.NEW_KEY), count(Kind.RANGE) + count(Kind.VALUES), 0);
  }

  List<Edits.Step> steps(Surrogates surrogates) {
    return Stream.of(Kind.values())
        .filter(kind -> count(kind) > 0)
        .map(kind -> new Edits.Step(edit(kind, surrogates), count(kind)))
        .toList();
  }

  /**
   * The surrogate keys of stored keys' new versions, once there are steps, if the load counts them.
   */
  Surrogates.@Nullable Range newVersionKeys() {
    return newVersionKeys;
  }

  private Edit edit(Kind kind, Surrogates surrogates) {
    Shape shape = requireNonNull(shapes.get(kind));
    List<Integer> stored = List.copyOf(shape.set.keySet());
    SequencedSet<Integer> set = new LinkedHashSet<>(stored);
    set.removeIf(
        column ->
            shape.altered.containsKey(column)
                && !requireNonNull(altered.get(kind)).contains(column));
    int[] read =
        IntStream.concat(
                IntStream.range(0, shape.match.length),
                set.stream().mapToInt(column -> shape.match.length + stored.indexOf(column)))
            .toArray();
    Surrogates.Range keys =
        columns.needsSurrogate(shape.action, set) ? surrogates.take(count(kind)) : null;
    if (keys != null) {
      set.add(dimension.column(SystemColumn.SURROGATE));
      newVersionKeys = kind == Kind.NEW_VERSION ? keys : newVersionKeys;
    }
    Schema schema = columns.schema(shape.match, set);
    List<Batch> batches = batches(kind).stream().flatMap(List::stream).toList();
    return columns.edit(
        shape.action, shape.match, set, count(kind), () -> read(batches, read, schema, keys));
  }

  /** The rows, with any surrogate key as their last column. */
  private Iterator<Rows> read(
      List<Batch> batches, int[] read, Schema schema, Surrogates.@Nullable Range keys) {
    Rows into = Rows.empty(schema, run.allocator());
    long[] position = {0};
    return Rows.ofEach(
        batches,
        batch -> {
          Workers.checkCancelled();
          into.clear();
          batch.read(read, Arrays.copyOf(into.columns(), read.length));
          for (int row = 0; keys != null && row < batch.size(); row++) {
            keys.add(position[0]++, into.column(read.length));
          }
          return into;
        });
  }
}
