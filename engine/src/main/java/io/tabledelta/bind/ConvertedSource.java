package io.tabledelta.bind;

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
import io.tabledelta.value.Doubt;
import io.tabledelta.value.Notation;
import io.tabledelta.value.Reading;
import io.tabledelta.value.TextColumn;
import io.tabledelta.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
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
 * A source with hidden columns after its own: one for each mapping, with the values as the
 * destination would hold them, and two that say why a row's key, or any other value of it, does not
 * fit.
 *
 * <p>Nothing converted is stored. A batch notes the faults of a row's key, and of its values,
 * during their first read, which the comparison makes anyway. So a row that has not changed is
 * converted just once.
 */
public final class ConvertedSource implements TableReader {
  private final Input source;
  private final List<ColumnMapping> mappings;
  private final Settings settings;
  private final Allocator allocator;
  private final Schema schema;
  private final int firstHidden;
  private final int keyParts;
  private final LongAdder[] rounded;
  private final Queue<Workspace> idle = new ConcurrentLinkedQueue<>();

  /** The key's mappings come first. */
  public ConvertedSource(
      Input source, List<ColumnMapping> mappings, Settings settings, Allocator allocator) {
    this.source = source;
    this.mappings = List.copyOf(mappings);
    this.settings = settings;
    this.allocator = allocator;
    this.firstHidden = source.schema().size();
    this.keyParts = (int) mappings.stream().filter(ColumnMapping::isKey).count();
    List<Field> fields = new ArrayList<>(source.schema().fields());
    for (ColumnMapping mapping : mappings) {
      Field own = fields.get(mapping.column());
      fields.add(new Field(own.name(), mapping.comparedAs(own.type()), Trait.HIDDEN));
    }
    fields.add(new Field("key fault", ColumnType.TEXT, Trait.HIDDEN));
    fields.add(new Field("value fault", ColumnType.TEXT, Trait.HIDDEN));
    this.schema = new Schema(fields);
    this.rounded = Stream.generate(LongAdder::new).limit(mappings.size()).toArray(LongAdder[]::new);
  }

  /** The error that stops a run at a bad row. */
  public static TableDeltaException badRow(String place, String reason) {
    return new TableDeltaException(
        "%s: %s. Correct the row, or set bad rows aside with --on-bad-row reject."
            .formatted(place, reason));
  }

  /** The rows of one of its batches that have a fault, or have yet to be inspected. */
  public static BitSet mayBeBad(Batch batch) {
    return batch instanceof SubstitutedBatch substituted
        ? mayBeBad(substituted.origin())
        : ((Converted) batch).mayBeBad();
  }

  /** The hidden column of the mapping at this position. */
  public int column(int mapping) {
    return firstHidden + mapping;
  }

  /** Why a row has no usable key; else NULL. Every part of such a key reads as NULL. */
  public int keyFaults() {
    return column(mappings.size());
  }

  /** Why one of a row's other values does not fit; else NULL. */
  public int valueFaults() {
    return keyFaults() + 1;
  }

  /** How many of a mapping's values were rounded. */
  public long rounded(int mapping) {
    return rounded[mapping].sum();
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
                mappings.stream().mapToInt(ColumnMapping::column))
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

  /** One batch of the source, with the hidden columns. Its faults are not looked for. */
  public Batch convert(Batch batch) {
    return new Converted(batch, row -> "row " + (row + 1), false);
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

  /** Text that stays text shares the source's profile, and so its scan. */
  @Override
  public TextColumn.@Nullable Profiler profiler(int column) {
    int own =
        column >= firstHidden && column < keyFaults()
            ? mappings.get(column - firstHidden).column()
            : column;
    return own < firstHidden
            && schema.field(own).type().kind().isText()
            && schema.field(column).type().kind().isText()
        ? source.text(own).profiles()
        : null;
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

  /** The text columns that feed typed ones, and do not show how they are to be read. */
  private List<Doubt> findUntold() {
    List<Doubt> doubts = new ArrayList<>();
    for (ColumnMapping mapping : mappings) {
      Reading kind = Reading.of(mapping.target().type().kind());
      if (kind != null && schema.field(mapping.column()).type().kind().isText()) {
        source.text(mapping.column()).findUntold(kind).ifPresent(doubts::add);
      }
    }
    return doubts;
  }

  /** What one read needs for itself. Batches are read from many threads, so these are pooled. */
  private final class Workspace {
    final Converter[] converters =
        mappings.stream()
            .map(
                mapping ->
                    new Converter(
                        source.operand(mapping.column()),
                        mapping,
                        settings.zone,
                        ConvertedSource.this::findUntold))
            .toArray(Converter[]::new);
    final Rows unconverted =
        Rows.empty(
            schema.select(mappings.stream().mapToInt(ColumnMapping::column).toArray()), allocator);
    final Rows unasked =
        Rows.empty(schema.select(IntStream.range(firstHidden, keyFaults()).toArray()), allocator);
  }

  /** The hidden columns of the key or of the values, which are inspected together. */
  private record Group(int first, int end, int faults) {
    boolean isAmong(int[] columns) {
      for (int column : columns) {
        if (column == faults || (column >= first && column < end)) {
          return true;
        }
      }
      return false;
    }
  }

  /** What a batch knows of a group: which rows were inspected, and why some do not fit. */
  private record Findings(Group group, BitSet inspected, TreeMap<Integer, String> faults) {
    /** Those of some rows that were not inspected, and that the caller now will. */
    int[] claim(int[] rows, int from, int to) {
      int[] fresh = new int[to - from];
      int count = 0;
      for (int at = from; at < to; at++) {
        if (!inspected.get(rows[at])) {
          inspected.set(rows[at]);
          fresh[count++] = rows[at];
        }
      }
      return count == fresh.length ? fresh : Arrays.copyOf(fresh, count);
    }
  }

  private final class Converted implements Batch {
    private final Batch batch;
    private final IntFunction<String> numbering;
    private final Findings key;
    private final Findings values;

    Converted(Batch batch, IntFunction<String> numbering, boolean inspects) {
      this.batch = batch;
      this.numbering = numbering;
      this.key = findings(new Group(column(0), column(keyParts), keyFaults()), inspects);
      this.values = findings(new Group(column(keyParts), keyFaults(), valueFaults()), inspects);
      values.faults.putAll(batch.faults());
    }

    private Findings findings(Group group, boolean inspects) {
      BitSet inspected = new BitSet(size());
      inspected.set(0, inspects ? 0 : size());
      return new Findings(group, inspected, new TreeMap<>());
    }

    synchronized BitSet mayBeBad() {
      BitSet rows = new BitSet();
      for (Findings findings : List.of(key, values)) {
        BitSet unseen = (BitSet) findings.inspected.clone();
        unseen.flip(0, size());
        rows.or(unseen);
        findings.faults.keySet().forEach(rows::set);
      }
      return rows;
    }

    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public synchronized void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      Workspace workspace = Objects.requireNonNullElseGet(idle.poll(), Workspace::new);
      List<Findings> noting = new ArrayList<>();
      for (Findings findings : List.of(key, values)) {
        if (findings.group.isAmong(columns) && findings.inspected.nextClearBit(0) < size()) {
          int[] fresh = findings.claim(rows, from, to);
          if (fresh.length == to - from) {
            noting.add(findings);
          } else if (fresh.length > 0) {
            inspect(List.of(findings), new int[0], fresh, new Cells[0], workspace);
          }
        }
      }
      inspect(noting, columns, Arrays.copyOfRange(rows, from, to), into, workspace);
      idle.add(workspace);
      applyFaults(columns, rows, from, to, into);
    }

    /** Reads what is asked for and the rest of some groups, whose faults it notes. */
    private void inspect(
        List<Findings> noting, int[] columns, int[] rows, Cells[] into, Workspace workspace) {
      workspace.unasked.clear();
      Cells[] byMapping = workspace.unasked.columns().clone();
      int[] all = Arrays.copyOf(columns, columns.length + mappings.size());
      Cells[] targets = Arrays.copyOf(into, all.length);
      for (int i = 0; i < columns.length; i++) {
        if (isMapped(columns[i])) {
          byMapping[columns[i] - firstHidden] = into[i];
        }
      }
      int count = columns.length;
      Findings[] notes = new Findings[mappings.size()];
      for (Findings findings : noting) {
        for (int column = findings.group.first; column < findings.group.end; column++) {
          int mapping = column - firstHidden;
          notes[mapping] = findings;
          if (byMapping[mapping].equals(workspace.unasked.column(mapping))) {
            all[count] = column;
            targets[count++] = byMapping[mapping];
          }
        }
      }
      convert(Arrays.copyOf(all, count), rows, targets, workspace, notes);
      if (keyParts > 0 && notes[0] != null) {
        findNullKeys(byMapping, rows);
        requireKeys();
      }
    }

    private void findNullKeys(Cells[] byMapping, int[] rows) {
      for (int i = 0; i < rows.length; i++) {
        int part = 0;
        while (part < keyParts
            && byMapping[part].isNull(byMapping[part].size() - rows.length + i)) {
          part++;
        }
        if (part == keyParts) {
          key.faults.putIfAbsent(rows[i], "the key is NULL");
        }
      }
    }

    private void requireKeys() {
      if (!key.faults.isEmpty() && !settings.rejectBadRows) {
        int row = key.faults.firstKey();
        String place = Objects.requireNonNullElse(locate(row), numbering.apply(row));
        throw badRow(source.name() + ", " + place, key.faults.firstEntry().getValue());
      }
    }

    private boolean isMapped(int column) {
      return column >= firstHidden && column < keyFaults();
    }

    private boolean isKey(int column) {
      return isMapped(column) && mappings.get(column - firstHidden).isKey();
    }

    private void convert(
        int[] columns, int[] rows, Cells[] into, Workspace workspace, @Nullable Findings[] notes) {
      int[] own = new int[columns.length];
      Cells[] targets = new Cells[columns.length];
      int count = 0;
      for (int i = 0; i < columns.length; i++) {
        int mapping = columns[i] - firstHidden;
        if (columns[i] < keyFaults()) {
          own[count] = mapping < 0 ? columns[i] : mappings.get(mapping).column();
          boolean isDirect = mapping < 0 || workspace.converters[mapping].worksInPlace();
          targets[count++] = isDirect ? into[i] : workspace.unconverted.column(mapping);
        }
      }
      workspace.unconverted.clear();
      if (count > 0) {
        batch.read(Arrays.copyOf(own, count), rows, 0, rows.length, Arrays.copyOf(targets, count));
      }
      for (int i = 0; i < columns.length; i++) {
        if (isMapped(columns[i])) {
          int mapping = columns[i] - firstHidden;
          fit(mapping, rows, into[i], workspace, notes[mapping]);
        }
      }
    }

    private void fit(
        int mapping, int[] rows, Cells into, Workspace workspace, @Nullable Findings notes) {
      Converter converter = workspace.converters[mapping];
      int first = converter.worksInPlace() ? into.size() - rows.length : 0;
      Converter.Faults faults =
          (cells, row, fault) -> {
            if (notes != null) {
              notes.faults.putIfAbsent(rows[row - first], converter.describe(cells, row, fault));
            }
          };
      if (converter.worksInPlace()) {
        converter.checkAll(into, first, faults);
      } else {
        converter.addAll(workspace.unconverted.column(mapping), rows.length, into, faults);
      }
      long roundings = converter.takeRounded();
      if (notes != null && roundings > 0) {
        rounded[mapping].add(roundings);
      }
    }

    private void applyFaults(int[] columns, int[] rows, int from, int to, Cells[] into) {
      for (int i = 0; i < columns.length; i++) {
        if (columns[i] >= keyFaults()) {
          addFaults(columns[i] == keyFaults() ? key : values, rows, from, to, into[i]);
        } else if (!key.faults.isEmpty() && isKey(columns[i])) {
          for (int at = from; at < to; at++) {
            if (key.faults.containsKey(rows[at])) {
              into[i].set(into[i].size() - to + at, 0, Cells.NULL);
            }
          }
        }
      }
    }

    private void addFaults(Findings findings, int[] rows, int from, int to, Cells into) {
      if (findings.faults.isEmpty()) {
        int first = into.extend(to - from);
        Arrays.fill(into.words(), first, into.size(), 0);
        Arrays.fill(into.lengths(), first, into.size(), Cells.NULL);
        return;
      }
      for (int at = from; at < to; at++) {
        Values.add(into, findings.faults.get(rows[at]));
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
