package io.tabledelta.dimension.convert;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.plan.Settings;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import io.tabledelta.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source with hidden columns after its own: one for each feed, with the values as the destination
 * would hold them, and two that say why a row's key, or any other value of it, does not fit.
 *
 * <p>Nothing converted is stored. A batch notes its faults during the first read of all its rows,
 * which the comparison makes anyway, so a row that has not changed is converted just once.
 */
public final class ConvertedSource implements TableReader {
  private final Input source;
  private final List<Feed> feeds;
  private final Settings settings;
  private final Allocator allocator;
  private final Schema schema;
  private final int firstHidden;
  private final LongAdder[] rounded;
  private final Queue<Workspace> idle = new ConcurrentLinkedQueue<>();

  /** The key's feeds come first. */
  public ConvertedSource(Input source, List<Feed> feeds, Settings settings, Allocator allocator) {
    this.source = source;
    this.feeds = List.copyOf(feeds);
    this.settings = settings;
    this.allocator = allocator;
    this.firstHidden = source.schema().size();
    List<Field> fields = new ArrayList<>(source.schema().fields());
    for (Feed feed : feeds) {
      Field own = fields.get(feed.column());
      fields.add(new Field(own.name(), feed.comparedAs(own.type()), Trait.HIDDEN));
    }
    fields.add(new Field("key fault", ColumnType.TEXT, Trait.HIDDEN));
    fields.add(new Field("value fault", ColumnType.TEXT, Trait.HIDDEN));
    this.schema = new Schema(fields);
    this.rounded = Stream.generate(LongAdder::new).limit(feeds.size()).toArray(LongAdder[]::new);
  }

  /** The error that stops a run at a bad row. */
  public static TableDeltaException badRow(String place, String reason) {
    return new TableDeltaException(
        "%s: %s. Correct the row, or set bad rows aside with --on-bad-row reject."
            .formatted(place, reason));
  }

  /** The hidden column of the feed at this position. */
  public int column(int feed) {
    return firstHidden + feed;
  }

  /** Why a row has no usable key; else NULL. Every part of such a key reads as NULL. */
  public int keyFaults() {
    return column(feeds.size());
  }

  /** Why one of a row's other values does not fit; else NULL. */
  public int valueFaults() {
    return keyFaults() + 1;
  }

  /** How many of a feed's values were rounded. */
  public long rounded(int feed) {
    return rounded[feed].sum();
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<Split> splits(int[] columns) {
    if (IntStream.of(columns).allMatch(column -> column < firstHidden)) {
      return source.reader().splits(columns);
    }
    int[] own =
        IntStream.concat(
                IntStream.of(columns).filter(c -> c < firstHidden),
                feeds.stream().mapToInt(Feed::column))
            .distinct()
            .sorted()
            .toArray();
    List<Split> splits = source.reader().splits(own);
    // A scan that wants no key is a profile's, and needs no faults.
    boolean inspects = IntStream.of(columns).anyMatch(column -> column == keyFaults());
    return IntStream.range(0, splits.size())
        .mapToObj(s -> converted(splits.get(s), s == 0 ? "" : " of part " + (s + 1), inspects))
        .toList();
  }

  private Split converted(Split split, String part, boolean inspects) {
    return batches -> {
      long[] before = {0};
      split.scan(
          batch -> {
            long first = before[0];
            before[0] += batch.size();
            batches.accept(
                new Converted(batch, row -> "row " + (first + row + 1) + part, inspects));
          });
    };
  }

  @Override
  public Notation notation() {
    return source.reader().notation();
  }

  @Override
  public boolean isRemote() {
    return source.reader().isRemote();
  }

  @Override
  public long estimatedRows() {
    return source.reader().estimatedRows();
  }

  @Override
  public void verifyUnchanged() {
    source.reader().verifyUnchanged();
  }

  /** What one read needs for itself. Batches are read from many threads, so these are pooled. */
  private final class Workspace {
    final Converter[] converters =
        feeds.stream()
            .map(feed -> new Converter(source.operand(feed.column()), feed, settings.zone))
            .toArray(Converter[]::new);
    final Rows unconverted =
        Rows.empty(schema.select(feeds.stream().mapToInt(Feed::column).toArray()), allocator);
    final Rows unasked =
        Rows.empty(schema.select(IntStream.range(firstHidden, keyFaults()).toArray()), allocator);
  }

  private final class Converted implements Batch {
    private final Batch batch;
    private final IntFunction<String> numbering;
    private final TreeMap<Integer, String> keyFaults = new TreeMap<>();
    private final TreeMap<Integer, String> valueFaults = new TreeMap<>();
    private volatile boolean isInspected;

    Converted(Batch batch, IntFunction<String> numbering, boolean inspects) {
      this.batch = batch;
      this.numbering = numbering;
      this.isInspected = !inspects;
    }

    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public void read(int[] columns, Cells[] into) {
      if (isInspected) {
        Batch.super.read(columns, into);
      } else {
        inspect(columns, into);
      }
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      if (!isInspected) {
        inspect(new int[0], new Cells[0]);
      }
      Workspace workspace = borrow();
      convert(columns, rows, from, to, into, workspace, false);
      idle.add(workspace);
      applyFaults(columns, rows, from, to, into);
    }

    private Workspace borrow() {
      Workspace workspace = idle.poll();
      return workspace != null ? workspace : new Workspace();
    }

    /** Reads what is asked for, and converts every other feed too. */
    private void inspect(int[] columns, Cells[] into) {
      Workspace workspace = borrow();
      workspace.unasked.clear();
      Cells[] byFeed = workspace.unasked.columns().clone();
      int[] all = Arrays.copyOf(columns, columns.length + feeds.size());
      Cells[] targets = Arrays.copyOf(into, all.length);
      for (int i = 0; i < columns.length; i++) {
        if (isFeed(columns[i])) {
          byFeed[columns[i] - firstHidden] = into[i];
        }
      }
      int count = columns.length;
      for (int feed = 0; feed < byFeed.length; feed++) {
        if (byFeed[feed].equals(workspace.unasked.column(feed))) {
          all[count] = column(feed);
          targets[count++] = byFeed[feed];
        }
      }
      int[] rows = IntStream.range(0, size()).toArray();
      convert(
          Arrays.copyOf(all, count),
          rows,
          0,
          size(),
          Arrays.copyOf(targets, count),
          workspace,
          true);
      findNullKeys(byFeed);
      idle.add(workspace);
      if (!keyFaults.isEmpty() && !settings.rejectBadRows) {
        int row = keyFaults.firstKey();
        String place = Objects.requireNonNullElse(locate(row), numbering.apply(row));
        throw badRow(source.name() + ", " + place, keyFaults.firstEntry().getValue());
      }
      isInspected = true;
      applyFaults(columns, rows, 0, size(), into);
    }

    private void findNullKeys(Cells[] byFeed) {
      for (int row = 0; row < size(); row++) {
        int part = 0;
        while (isKey(column(part)) && byFeed[part].isNull(byFeed[part].size() - size() + row)) {
          part++;
        }
        if (!isKey(column(part))) {
          keyFaults.putIfAbsent(row, "the key is NULL");
        }
      }
    }

    private boolean isFeed(int column) {
      return column >= firstHidden && column < keyFaults();
    }

    private boolean isKey(int column) {
      return isFeed(column) && feeds.get(column - firstHidden).isKey();
    }

    private void convert(
        int[] columns,
        int[] rows,
        int from,
        int to,
        Cells[] into,
        Workspace workspace,
        boolean notes) {
      int[] own = new int[columns.length];
      Cells[] targets = new Cells[columns.length];
      int count = 0;
      for (int i = 0; i < columns.length; i++) {
        int feed = columns[i] - firstHidden;
        if (columns[i] < keyFaults()) {
          own[count] = feed < 0 ? columns[i] : feeds.get(feed).column();
          boolean isDirect = feed < 0 || workspace.converters[feed].worksInPlace();
          targets[count++] = isDirect ? into[i] : workspace.unconverted.column(feed);
        }
      }
      workspace.unconverted.clear();
      if (count > 0) {
        batch.read(Arrays.copyOf(own, count), rows, from, to, Arrays.copyOf(targets, count));
      }
      for (int i = 0; i < columns.length; i++) {
        if (isFeed(columns[i])) {
          fit(columns[i] - firstHidden, to - from, into[i], workspace, notes);
        }
      }
    }

    private void fit(int feed, int count, Cells into, Workspace workspace, boolean notes) {
      Converter converter = workspace.converters[feed];
      boolean inPlace = converter.worksInPlace();
      if (inPlace && converter.acceptsAll()) {
        return;
      }
      Cells cells = inPlace ? into : workspace.unconverted.column(feed);
      int first = inPlace ? into.size() - count : 0;
      for (int row = 0; row < count; row++) {
        String fault =
            inPlace ? converter.check(into, first + row) : converter.add(cells, row, into);
        if (fault != null && notes) {
          (feeds.get(feed).isKey() ? keyFaults : valueFaults)
              .putIfAbsent(row, converter.describe(cells, first + row, fault));
        }
      }
      long roundings = converter.takeRounded();
      rounded[feed].add(notes ? roundings : 0);
    }

    private void applyFaults(int[] columns, int[] rows, int from, int to, Cells[] into) {
      for (int i = 0; i < columns.length; i++) {
        if (columns[i] >= keyFaults()) {
          Map<Integer, String> faults = columns[i] == keyFaults() ? keyFaults : valueFaults;
          for (int at = from; at < to; at++) {
            if (faults.isEmpty()) {
              into[i].addNull();
            } else {
              Values.add(into[i], faults.get(rows[at]));
            }
          }
        } else if (!keyFaults.isEmpty() && isKey(columns[i])) {
          for (int at = from; at < to; at++) {
            if (keyFaults.containsKey(rows[at])) {
              into[i].set(into[i].size() - to + at, 0, Cells.NULL);
            }
          }
        }
      }
    }

    @Override
    public long touch(int row) {
      return batch.touch(row);
    }

    @Override
    public @Nullable String locate(int row) {
      return batch.locate(row);
    }

    @Override
    public void close() {
      batch.close();
    }
  }
}
