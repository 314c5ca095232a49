package io.tabledelta;

import io.tabledelta.emit.Emitter;
import io.tabledelta.match.Comparison;
import io.tabledelta.plan.Heading;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Planner;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Readers;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.time.Instant;
import java.util.List;

/** A comparison of two tables, ready to run. */
public final class Diff extends Request<Diff> {
  private final Table older;
  private final Table newer;

  Diff(Table older, Table newer) {
    this.older = older;
    this.newer = newer;
  }

  /** Compares the tables, and gives the streams to the sinks. With none, it only counts. */
  public Summary run(ChangeSink... sinks) {
    Settings settings = settings();
    try (Run run = newRun();
        Readers readers = new Readers(older, newer, settings.key, run)) {
      Input oldInput = new Input(older.name(), readers.older(), run);
      Input newInput = new Input(newer.name(), readers.newer(), run);
      Plan plan =
          Planner.plan(
              new Heading(older.name(), oldInput.schema()),
              new Heading(newer.name(), newInput.schema()),
              settings);
      boolean wholeRows = List.of(sinks).stream().anyMatch(ChangeSink::needsWholeRows);
      Comparison comparison =
          new Comparison(
              new Comparison.Order(
                  oldInput,
                  newInput,
                  plan,
                  settings,
                  wholeRows ? oldInput.schema().visibleColumns() : new int[0],
                  wholeRows ? newInput.schema().visibleColumns() : new int[0],
                  null),
              run);
      Emitter.emit(
          comparison,
          new Layout(oldInput.schema(), newInput.schema(), plan, -1),
          List.of(sinks),
          run);
      comparison.verifyUnchanged();
      Summary summary = comparison.summary(Instant.now());
      List.of(sinks).forEach(sink -> sink.commit(summary));
      return summary;
    } catch (RuntimeException | Error e) {
      List.of(sinks).forEach(ChangeSink::abort);
      throw e;
    }
  }
}
