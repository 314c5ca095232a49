package io.tabledelta.keymap.match;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.tabledelta.bind.KeyPart;
import io.tabledelta.bind.Keys;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Names;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.keymap.file.Description;
import io.tabledelta.keymap.file.Index;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.Heading;
import io.tabledelta.plan.PerColumn;
import io.tabledelta.plan.Settings;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Scans;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.value.Texts;
import io.tabledelta.versions.DateWriter;
import io.tabledelta.versions.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An open table of facts, with the columns that hold their keys and times. */
public final class Facts {
  /** So many splits for each thread are held at once, at first. */
  private static final int SPLITS_PER_THREAD = 4;

  /**
   * More are taken until they have so many batches, since threads wait at the end of each round.
   */
  private static final int BATCHES_PER_THREAD = 16;

  /** One thread's current batch. All of it is reused for its next. */
  final class Piece {
    final Rows rows = Rows.empty(input.schema(), run.allocator());
    final Resolver resolver;
    private final Keys keys;
    private @Nullable Batch batch;
    private int split;
    private long before;

    Piece(Index index, Keys keys) {
      this.keys = keys;
      this.resolver = new Resolver(index, input, keys, timeColumn, timeline);
    }

    /** Reads some columns of a batch, which follows so many rows of its split, and resolves it. */
    void load(Batch batch, int split, long before, int[] columns) {
      this.batch = batch;
      this.split = split;
      this.before = before;
      rows.clear();
      batch.read(columns, IntStream.of(columns).mapToObj(rows::column).toArray(Cells[]::new));
      resolver.load(rows::column);
    }

    int size() {
      return requireNonNull(batch).size();
    }

    /** Why a fact is unknown. */
    String reason(int row) {
      if (resolver.isTimed() && resolver.time(row) == Resolver.NO_TIME) {
        return "the fact has no time";
      }
      if (!resolver.hasKey(row)) {
        return "the key is unknown";
      }
      return resolver.isTimed()
          ? "the key has no version at " + timeline.show(resolver.time(row))
          : "the key has no current version";
    }

    TableDeltaException failure(int row, String text) {
      String number = "row " + (before + row + 1) + (split == 0 ? "" : " of part " + (split + 1));
      String place = requireNonNullElse(requireNonNull(batch).locate(row), number);
      String key = keys.describe(rows::column, row);
      String shown = "key %s: %s".formatted(key, text);
      return new TableDeltaException("%s, %s, %s".formatted(input.name(), place, shown))
          .quoting(shown, "a fact has no surrogate key. Run without --mask to see why.");
    }
  }

  final Input input;
  final int[] keyColumns;
  final int timeColumn;
  final Timeline timeline;
  final Run run;

  /** The columns that the user has said hold numbers, so that 007 is 7. */
  private final List<Integer> numbers = new ArrayList<>();

  /**
   * Facts whose columns {@code key} hold the parts of the map's key, in its order.
   *
   * @param option what named those columns
   */
  public Facts(
      Input input,
      Description map,
      List<String> key,
      String option,
      Settings settings,
      @Nullable String at,
      Run run) {
    this.input = input;
    this.run = run;
    this.keyColumns = key.stream().mapToInt(name -> column(input, name, option)).toArray();
    this.timeColumn = at == null ? Dimension.NONE : column(input, at, "--at");
    this.timeline =
        settings.given.containsKey("zone")
            ? new Timeline(settings.zone, map.timeline().isZoned())
            : map.timeline();
    if (at != null) {
      Resolver.requireDates(map);
      DateWriter.requireDates(input.schema().field(timeColumn), "--at");
    }
    for (PerColumn.Entry<Kind> type : settings.types.entries()) {
      int column = column(input, type.column(), "--type");
      if (type.value().isNumber()) {
        numbers.add(column);
      }
    }
  }

  /** The facts' name for each part: in the map's order, unless they are its own names. */
  public static List<String> keyNames(Description map, List<String> given) {
    List<String> own = map.keyNames();
    if (given.isEmpty()) {
      return own;
    }
    if (given.size() != own.size()) {
      throw new TableDeltaException(
          "--key names %s, but the key map's key is %s. Name the facts' column for each, in that order."
              .formatted(Texts.count(given.size(), "column"), String.join(", ", own)));
    }
    return own.stream().allMatch(name -> Names.find(name, given) >= 0)
        ? own.stream().map(name -> given.get(Names.find(name, given))).toList()
        : given;
  }

  private static int column(Input input, String name, String option) {
    return new Heading(input.name(), input.schema()).require(name, option);
  }

  /** The parts of a map's key, as these facts are matched to them. */
  List<KeyPart> key(Description map) {
    List<KeyPart> key = new ArrayList<>(map.key());
    for (int i = 0; i < key.size(); i++) {
      if (key.get(i).kind().isNumber() && numbers.contains(keyColumns[i])) {
        key.set(i, key.get(i).asDeclared());
      }
    }
    return key;
  }

  Keys keys(Directory directory) {
    return Keys.of(input, keyColumns, key(directory.description()), timeline.zone(), run);
  }

  /** The columns of the key and the time. */
  int[] searched() {
    return Schema.union(keyColumns, new int[] {timeColumn});
  }

  /**
   * Resolves every fact, in parallel. A handler serves one batch at a time, and returns a step; the
   * steps run one at a time, in the facts' order.
   *
   * @param more the columns to read besides the key and the time
   */
  void scan(Directory directory, int[] more, Supplier<Function<Piece, Runnable>> handlers) {
    int[] columns = Schema.union(searched(), more);
    Keys keys = keys(directory);
    List<Split> splits = input.reader().splits(columns);
    run.progress().phase("Looking up", input.reader().estimatedRows());
    Queue<Worker> workers = new ConcurrentLinkedQueue<>();
    Supplier<Worker> newWorker =
        () -> {
          Worker worker = new Worker(new Piece(directory.index(), keys), handlers.get());
          workers.add(worker);
          return worker;
        };
    int wave = SPLITS_PER_THREAD * run.workers().threads();
    long before = 0;
    for (int first = 0, end; first < splits.size(); first = end) {
      end = Math.min(first + wave, splits.size());
      List<Batch> batches = fetch(splits.subList(first, end));
      wave += batches.size() < BATCHES_PER_THREAD * run.workers().threads() ? 1 : 0;
      long[] starts = new long[batches.size()];
      for (int i = 0; i < starts.length; i++) {
        starts[i] = before;
        before += batches.get(i).size();
      }
      Queue<Worker> idle = new ConcurrentLinkedQueue<>(workers);
      run.workers()
          .forEachInOrder(
              batches.size(),
              () -> {
                Worker worker = requireNonNullElseGet(idle.poll(), newWorker);
                return i -> resolve(batches.get(i), starts[i], columns, worker);
              });
    }
  }

  private record Worker(Piece piece, Function<Piece, Runnable> handler) {}

  private Runnable resolve(Batch batch, long before, int[] columns, Worker worker) {
    Piece piece = worker.piece();
    piece.load(batch, 0, before, columns);
    Runnable step = worker.handler().apply(piece);
    return () -> {
      step.run();
      run.progress().advance(batch.size());
      batch.close();
    };
  }

  private List<Batch> fetch(List<Split> splits) {
    return Scans.fetch(splits, run).stream().filter(batch -> batch.size() > 0).toList();
  }
}
