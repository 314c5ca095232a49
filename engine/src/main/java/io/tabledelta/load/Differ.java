package io.tabledelta.load;

import static java.util.Objects.requireNonNullElse;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.Source;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.history.HistoryPass;
import io.tabledelta.match.Comparison;
import io.tabledelta.match.SharedRows;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.Duplicates;
import io.tabledelta.plan.Heading;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Planner;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Summary;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Readers;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.versions.AsOf;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a diff. Where the old side is a dimension, it finds the streams just as a merge does. */
public final class Differ {
  private final Job job;
  private final boolean hasOptions;

  /** {@code hasOptions} says whether any of the dimension's options was given. */
  public Differ(
      Settings settings,
      DimensionOptions options,
      boolean hasOptions,
      List<ChangeSink> sinks,
      Run run) {
    this.job = new Job(options.applyPreset(settings), options, sinks, Instant.now(), run);
    this.hasOptions = hasOptions;
  }

  public Summary diff(Table older, Table newer) {
    Run run = job.run();
    try (Readers readers =
        new Readers(older, newer, job.settings().key, job.settings().maps.asMap(), run)) {
      Input oldInput = new Input(older.name(), readers.older(), run);
      Input newInput = new Input(newer.name(), readers.newer(), run);
      if (job.settings().duplicates instanceof Duplicates.History) {
        throw new TableDeltaException(
            "--duplicates history is for merge only; merge --dry-run shows what it would do.");
      }
      if (job.options().oldAsOf != null || job.options().newAsOf != null) {
        return diffTables(
            asOf(oldInput, job.options().oldAsOf, "--old-as-of"),
            asOf(newInput, job.options().newAsOf, "--new-as-of"));
      }
      return hasOptions || !job.settings().roles.entries().isEmpty()
          ? diffDimension(oldInput.asDestination(), newInput)
          : diffTables(oldInput, newInput);
    }
  }

  /** Beside a side that has a time, a dimension with none is read as it stands now. */
  private Input asOf(Input table, @Nullable String time, String option) {
    return time == null && !AsOf.suits(table, job.options())
        ? table
        : new AsOf(table, job.settings(), job.options(), job.clock(), job.run())
            .at(requireNonNullElse(time, DimensionOptions.NOW), option);
  }

  private Summary diffTables(Input older, Input newer) {
    Plan plan = Planner.plan(heading(older), heading(newer), job.settings());
    return finish(compare(plan, older, newer), Dimension.NONE);
  }

  private Summary diffDimension(Input older, Input newer) {
    Settings settings = job.settings();
    Dimension dimension =
        Dimension.fedBy(heading(newer), older.name(), older.schema(), settings, job.options());
    Plan plan = Planner.plan(Target.heading(dimension), heading(newer), settings);
    boolean hasRules = HistoryPass.isNeeded(dimension, plan, settings, hasOptions);
    if (hasRules && plan.keyless()) {
      throw new TableDeltaException(
          "Comparing the current rows of " + older.name() + " needs a key. Name one with --key.");
    }
    boolean isAsStored =
        !Source.needsConverting(plan, older.schema(), newer.schema())
            && !DatabaseQuestions.mayArise(plan, older);
    if (!hasRules && (plan.keyless() || isAsStored)) {
      return finish(compare(plan, older, newer), Dimension.NONE);
    }
    Target target = new Target(dimension, plan, Set.of());
    Source source = DimensionComparison.convert(job, target, newer);
    HistoryPass pass = new DimensionComparison(job, target, older, source, null).compareSource();
    source.roundings(dimension.schema()).forEach(job.run()::warn);
    return finish(pass.changes(), dimension.identifier());
  }

  private static Heading heading(Input table) {
    return new Heading(table.name(), table.schema());
  }

  private ChangeSet compare(Plan plan, Input older, Input newer) {
    Binding binding = new Binding(plan, older, newer);
    return SharedRows.compare(
        new Comparison(
            binding,
            job.settings(),
            job.sinkColumns(older),
            job.sinkColumns(newer),
            job.needsUnchangedRows()),
        job.run());
  }

  private Summary finish(ChangeSet changes, int surrogate) {
    job.emit(changes, job.summarize(changes), surrogate);
    job.endSinks();
    Summary summary = changes.summary(job.settings(), Instant.now());
    job.sinks().forEach(sink -> sink.commit(summary));
    return summary;
  }
}
