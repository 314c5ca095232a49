package io.tabledelta.bind;

import static java.util.Objects.requireNonNull;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Plan;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Spellings;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one spelling to keys that the old side's database calls equal, so that their bytes match.
 * It is told which keys are in doubt, then {@linkplain #ask asks}, then {@linkplain #observe sees}
 * the rows whose spellings are preferred, and then {@linkplain #unify unifies} batches.
 */
public final class EqualKeys {
  /** A column of the key whose equality is the database's. */
  private static final class Part {
    final int position;
    final Field field;

    final Set<String> doubted = new LinkedHashSet<>();

    /** More in doubt, which need no set to keep them distinct. A repeat would only cost time. */
    final List<String> wholeKeys = new ArrayList<>();

    /** For each spelling that equals another, the one that stands for them all. */
    final Map<String, String> representatives = new HashMap<>();

    Part(int position, Field field) {
      this.position = position;
      this.field = field;
    }

    void represent(String spelling, String first) {
      if (!spelling.equals(first)) {
        representatives.put(spelling, first);
        representatives.put(first, first);
      }
    }
  }

  /** A row's key, with the representatives in it; and its own spelling of each part. */
  private record Spelled(ByteBuffer key, List<String> parts) {}

  private final Binding binding;
  private final Keys keys;
  private final Run run;

  private final List<Part> parts = new ArrayList<>();
  private final Map<ByteBuffer, List<String>> preferred = new HashMap<>();

  public EqualKeys(Binding binding, Keys keys, Run run) {
    this.binding = binding;
    this.keys = keys;
    this.run = run;
    Spellings spellings = binding.older().reader().spellings();
    List<ColumnPair> key = binding.plan().keys();
    for (int k = 0; spellings != null && k < key.size(); k++) {
      Field field = binding.older().schema().field(key.get(k).oldColumn());
      boolean isText = !binding.newer().schema().field(key.get(k).newColumn()).type().isWord();
      if (isText && (spellings.respells(field) || spellings.decidesEquality(field))) {
        parts.add(new Part(k, field));
      }
    }
  }

  /** Whether the bytes of keys alone decide, so that there is nothing to ask. */
  public boolean areExact() {
    return parts.isEmpty();
  }

  /** Whether the database would cast some part, and so refuse text that is not of its type. */
  public boolean respellsAny() {
    return parts.stream().anyMatch(part -> spellings().respells(part.field));
  }

  /** Notes the keys of some rows of the new side, as far as the table could hold them. */
  public void doubt(Batch batch, int[] rows) {
    doubt(batch, rows, part -> part.doubted);
  }

  /** The same for rows of which no two, in this call or another, have one key. */
  public void doubtDistinct(Batch batch, int[] rows) {
    doubt(batch, rows, part -> binding.plan().keys().size() == 1 ? part.wholeKeys : part.doubted);
  }

  private void doubt(Batch batch, int[] rows, Function<Part, Collection<String>> lists) {
    try (Rows cells = read(batch, false, rows, rows.length)) {
      for (Part part : parts) {
        Cells values = cells.column(part.position);
        Collection<String> into = lists.apply(part);
        for (int row = 0; row < rows.length; row++) {
          if (!values.isNull(row) && part.field.domain().refusal(values, row) == null) {
            into.add(values.string(row));
          }
        }
      }
    }
  }

  /** Notes the keys that the table itself has in several spellings, which takes a scan of it. */
  public void doubtStored() {
    for (Part part : parts) {
      if (spellings().decidesEquality(part.field)) {
        part.doubted.addAll(spellings().findAmbiguous(part.field));
      }
    }
  }

  private Spellings spellings() {
    return requireNonNull(binding.older().reader().spellings());
  }

  /**
   * Asks the database, and returns whether a key in doubt may equal one that is spelled otherwise.
   */
  public boolean ask() {
    for (Part part : parts) {
      List<String> given = new ArrayList<>(part.wholeKeys);
      given.addAll(part.doubted);
      part.wholeKeys.clear();
      part.doubted.clear();
      if (!given.isEmpty()) {
        ask(part, given);
      }
    }
    return parts.stream().anyMatch(part -> !part.representatives.isEmpty());
  }

  private void ask(Part part, List<String> given) {
    Spellings spellings = spellings();

    boolean isRespelled = spellings.respells(part.field);
    List<String> cast = isRespelled ? spellings.asStored(part.field, given) : given;
    List<String> all = cast;
    int[] firsts = IntStream.range(0, all.size()).toArray();
    if (spellings.decidesEquality(part.field)) {
      Set<String> stored = new LinkedHashSet<>(spellings.findEqual(part.field, cast));
      if (!stored.isEmpty()) {
        given.forEach(stored::remove);
        all = Stream.concat(cast.stream(), stored.stream()).toList();
      }
      firsts = spellings.firstEqual(part.field, all);
    }

    for (int i = 0; i < firsts.length; i++) {
      if (firsts[i] == i && !isRespelled) {
        continue;
      }
      String first = all.get(firsts[i]);
      part.represent(all.get(i), first);
      if (i < given.size()) {
        part.represent(given.get(i), first);
      }
    }
  }

  /**
   * Prefers the spellings of some rows, unless an earlier row had an equal key. Returns whether any
   * of them is spelled otherwise than that row.
   */
  public boolean observe(Batch batch, boolean isOld, BitSet rows) {
    boolean differs = false;
    for (Map.Entry<Integer, Spelled> row : spell(batch, isOld).entrySet()) {
      Spelled own = row.getValue();
      if (rows.get(row.getKey())) {
        differs |= !preferred.computeIfAbsent(own.key, _ -> own.parts).equals(own.parts);
      }
    }
    return differs;
  }

  /** The batch with the preferred spellings. A key that has none yet keeps its first. */
  public Batch unify(Batch batch, boolean isOld) {
    Map<Integer, Map<Integer, String>> texts = new HashMap<>();
    int[] columns = columns(isOld);
    spell(batch, isOld)
        .forEach(
            (row, own) -> {
              List<String> wanted = prefer(own);
              for (int p = 0; p < parts.size(); p++) {
                if (!wanted.get(p).equals(own.parts.get(p))) {
                  texts
                      .computeIfAbsent(columns[parts.get(p).position], _ -> new HashMap<>())
                      .put(row, wanted.get(p));
                }
              }
            });
    return SubstitutedBatch.of(batch, texts);
  }

  private synchronized List<String> prefer(Spelled own) {
    return preferred.computeIfAbsent(own.key, _ -> own.parts);
  }

  /** The old side, to be scanned with the preferred spellings. */
  public Input unifiedTable() {
    return binding.older().through(new Unified(binding.older().reader()));
  }

  private final class Unified implements TableReader {
    private final TableReader origin;

    Unified(TableReader origin) {
      this.origin = origin;
    }

    @Override
    public Schema schema() {
      return origin.schema();
    }

    @Override
    public List<Split> splits(int[] columns) {
      return origin.splits(Schema.union(columns, columns(true))).stream()
          .<Split>map(split -> to -> split.scan(batch -> to.accept(unify(batch, true))))
          .toList();
    }

    @Override
    public Notation notation() {
      return origin.notation();
    }

    @Override
    public @Nullable Spellings spellings() {
      return origin.spellings();
    }

    @Override
    public void verifyUnchanged() {
      origin.verifyUnchanged();
    }
  }

  /** By row, the keys with a part that has several spellings. */
  private Map<Integer, Spelled> spell(Batch batch, boolean isOld) {
    Map<Integer, List<String>> own = new LinkedHashMap<>();
    Map<Integer, Spelled> spelled = new LinkedHashMap<>();
    try (Rows cells = read(batch, isOld, Batch.EveryRow.ROWS, batch.size())) {
      for (int row = 0; row < batch.size(); row++) {
        List<String> texts = new ArrayList<>(parts.size());
        for (Part part : parts) {
          Cells values = cells.column(part.position);
          texts.add(values.isNull(row) ? "" : values.string(row));
          String representative = part.representatives.get(texts.getLast());
          if (representative != null && !values.isNull(row)) {
            values.replace(row, representative);
            own.put(row, texts);
          }
        }
      }
      if (!own.isEmpty()) {
        List<Integer> columns = IntStream.of(columns(isOld)).boxed().toList();
        KeyEncoder encoder = keys.encoder();
        encoder.encode(isOld, column -> cells.column(columns.indexOf(column)));
        own.forEach(
            (row, texts) ->
                spelled.put(
                    row, new Spelled(ByteBuffer.wrap(encoder.encoded().bytes(row)), texts)));
        encoder.encoded().close();
      }
    }
    return spelled;
  }

  private Rows read(Batch batch, boolean isOld, int[] rows, int count) {
    Schema schema = (isOld ? binding.older() : binding.newer()).schema();
    Rows cells = Rows.empty(schema.select(columns(isOld)), run.allocator());
    batch.read(columns(isOld), rows, 0, count, cells.columns());
    return cells;
  }

  private int[] columns(boolean isOld) {
    List<ColumnPair> key = binding.plan().keys();
    return isOld ? Plan.oldColumns(key) : Plan.newColumns(key);
  }
}
