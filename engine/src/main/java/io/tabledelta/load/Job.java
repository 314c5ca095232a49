package io.tabledelta.load;

import io.tabledelta.change.ChangeSet;
import io.tabledelta.emit.Emitter;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Summary;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import java.time.Instant;
import java.util.List;

/**
 * One run of a diff or a merge: what was asked for, and who hears the outcome.
 *
 * @param clock the time of the run, unless an option gives another
 */
record Job(
    Settings settings, DimensionOptions options, List<ChangeSink> sinks, Instant clock, Run run) {
  boolean needsWholeRows() {
    return sinks.stream().anyMatch(ChangeSink::needsWholeRows);
  }

  boolean needsUnchangedRows() {
    return sinks.stream().anyMatch(ChangeSink::needsUnchangedRows);
  }

  /** The columns of a side that the sinks may read, besides those that are paired. */
  int[] sinkColumns(Input side) {
    return needsWholeRows() ? side.schema().visibleColumns() : new int[0];
  }

  /** The counts, with the hints among the warnings. */
  Summary summarize(ChangeSet changes) {
    // The load of inferred members is no comparison that the user asked for.
    if (!options.infers) {
      changes.hints().forEach(run::warn);
    }
    return changes.summary(settings, clock);
  }

  /** Gives the streams to the sinks, and then makes sure that they came from unaltered tables. */
  void emit(ChangeSet changes, Summary summary, int surrogate) {
    Emitter.emit(changes, summary, surrogate, sinks, run);
    changes.verifyUnchanged();
  }

  void endSinks() {
    sinks.forEach(ChangeSink::end);
  }
}
