package io.tabledelta.versions;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.EqualKeys;
import io.tabledelta.bind.Keys;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.Heading;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Planner;
import io.tabledelta.plan.Role;
import io.tabledelta.plan.Settings;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.Audit;
import io.tabledelta.result.Audit.Issue;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import io.tabledelta.versions.Lineage.Version;
import io.tabledelta.versions.Lineage.Visitor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Walks each key's versions, and counts what a sound history would not have, with examples. */
public final class Auditor {
  private static final int EXAMPLES = 5;

  private final History history;
  private final Dimension dimension;
  private final List<ColumnPair> key;
  private final Keys keys;
  private final Lineage lineage;
  private final boolean comparesValues;
  private final Rows shown;
  private final long[] counts = new long[Issue.values().length];
  private final Map<Issue, List<String>> examples = new EnumMap<>(Issue.class);

  /** Scans the table. */
  public Auditor(Input table, Settings settings, DimensionOptions options, Instant time, Run run) {
    this.dimension = Dimension.keyedBy(table.name(), table.schema(), settings, options);
    Heading heading = new Heading(table.name(), table.schema(), dimension.reserved());
    Plan plan = Planner.plan(heading, heading, settings);
    if (plan.keyless()) {
      throw new TableDeltaException(
          "To check " + table.name() + ", name its business key with --key.");
    }
    List<ColumnPair> type2 =
        plan.compared().stream().filter(pair -> pair.role() == Role.TYPE2).toList();
    int[] values =
        Schema.union(
            Plan.oldColumns(type2.isEmpty() ? plan.compared() : type2),
            dimension.columns(List.of(SystemColumn.MARK)));
    this.history = new History(table, dimension, options, settings.zone, time, run.allocator());
    this.key = plan.keys();
    this.keys = new Keys(plan, table, table, settings, run.allocator());
    this.lineage = new Lineage(history, keys, values, run);
    this.comparesValues = values.length > 0;
    this.shown = Rows.empty(table.schema(), run.allocator());
  }

  public static Audit audit(Table table, Settings settings, DimensionOptions options, Run run) {
    Instant time = Instant.now();
    try (TableReader reader = table.open(run)) {
      reader.expect(settings.key, List.of());
      Settings preset = options.applyPreset(settings);
      Input unified = unifyKeys(new Input(table.name(), reader, run), preset, run);
      Auditor auditor = new Auditor(unified, preset, options, time, run);
      List<Audit.Finding> findings = auditor.walk(() -> _ -> {});
      reader.verifyUnchanged();
      if (!auditor.dimension.keepsHistory()) {
        run.warn(
            "No history column was named or found, so every row counts as current. Name them with --valid-from, --valid-to, --current or --version-column.");
      }
      return new Audit(
          table.name(),
          auditor.lineage.rows(),
          auditor.lineage.keys(),
          findings,
          run.warnings(),
          time);
    }
  }

  /** The table with one spelling for all keys that its database calls equal. */
  private static Input unifyKeys(Input table, Settings settings, Run run) {
    if (table.reader().spellings() == null) {
      return table;
    }
    Heading heading = new Heading(table.name(), table.schema());
    Plan plan = Planner.plan(heading, heading, settings);
    if (plan.keyless()) {
      return table;
    }
    EqualKeys equal =
        new EqualKeys(
            new Binding(plan, table, table),
            new Keys(plan, table, table, settings, run.allocator()),
            run);
    equal.doubtStored();
    return equal.ask() ? equal.unifiedTable() : table;
  }

  public History history() {
    return history;
  }

  public List<ColumnPair> key() {
    return key;
  }

  public Lineage lineage() {
    return lineage;
  }

  /** Inspects each key's versions, and then shows them to a listener. Only once. */
  public List<Audit.Finding> walk(Supplier<Visitor> listeners) {
    lineage.forEachKey(() -> inspecting(listeners.get()));
    return examples.entrySet().stream()
        .map(
            found ->
                new Audit.Finding(
                    found.getKey(),
                    counts[found.getKey().ordinal()],
                    List.copyOf(found.getValue())))
        .toList();
  }

  private Visitor inspecting(Visitor listener) {
    Inspector inspector = new Inspector(this, comparesValues);
    return new Visitor() {
      @Override
      public void visit(List<Version> versions) {
        inspector.inspect(versions);
        listener.visit(versions);
      }

      @Override
      public Runnable finish() {
        Runnable step = listener.finish();
        return () -> {
          inspector.drainTo(Auditor.this::note);
          step.run();
        };
      }
    };
  }

  /**
   * How far from an end the next start may be, with no gap or overlap. A clock that ticks unevenly,
   * as one of 3 or 4 ms does, may put it a little late.
   */
  public long slack() {
    return Math.max(history.closedTick() - 1, 0);
  }

  public boolean areSpecial(List<Version> versions) {
    return isSpecial(versions.getFirst()) && versions.stream().allMatch(this::isSpecial);
  }

  public boolean isSpecial(Version version) {
    return version.surrogate() <= 0
        && version.surrogate() != Counter.NO_NUMBER
        && lineage.lowSurrogates() <= Dimension.MOST_SPECIAL_MEMBERS;
  }

  /** Where rows cannot end, the current ones are those that no later one replaces. */
  public List<Version> current(List<Version> versions) {
    if (dimension.canEndRows()) {
      List<Version> open = new ArrayList<>(1);
      for (Version version : versions) {
        if (version.isOpen() || version.flagDisagrees()) {
          open.add(version);
        }
      }
      return open;
    }
    ToLongFunction<Version> rank =
        dimension.has(SystemColumn.VERSION) ? Version::number : Version::start;
    long latest = versions.stream().mapToLong(rank).max().orElseThrow();
    return versions.stream().filter(version -> rank.applyAsLong(version) == latest).toList();
  }

  private void note(Issue issue, List<Version> versions) {
    List<String> some = examples.computeIfAbsent(issue, _ -> new ArrayList<>());
    if (counts[issue.ordinal()]++ < EXAMPLES) {
      shown.clear();
      IntStream.of(keys.columns())
          .forEach(column -> lineage.read(versions.getFirst(), column, shown.column(column)));
      String key = keys.describe(shown::column, 0);
      some.add(
          key
              + ": "
              + versions.stream()
                  .limit(EXAMPLES)
                  .map(this::describe)
                  .collect(Collectors.joining(" and ")));
    }
  }

  private String describe(Version version) {
    StringJoiner facts = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (dimension.has(SystemColumn.SURROGATE)) {
      int column = dimension.column(SystemColumn.SURROGATE);
      shown.column(column).clear();
      lineage.read(version, column, shown.column(column));
      facts.add(
          dimension.field(SystemColumn.SURROGATE).name()
              + " "
              + Values.text(shown.column(column), 0));
    }
    if (version.start() != Timeline.BEGINNING) {
      facts.add("from " + history.timeline().show(version.start()));
    }
    if (version.end() != Timeline.NO_END) {
      facts.add("to " + history.timeline().show(version.end() - history.closedTick()));
    }
    return "row " + (version.position() + 1) + facts;
  }
}
