package io.tabledelta.dimension.load;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.dimension.DeleteGuard;
import io.tabledelta.dimension.Dimension;
import io.tabledelta.dimension.DimensionOptions;
import io.tabledelta.dimension.Job;
import io.tabledelta.dimension.OnMissing;
import io.tabledelta.dimension.history.Fold;
import io.tabledelta.dimension.history.History;
import io.tabledelta.dimension.history.Keys;
import io.tabledelta.dimension.history.Timeline;
import io.tabledelta.emit.Emitter;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What happens between a destination's lock and its commit. */
final class Transaction {
  private final Load load;
  private final Settings settings;
  private final DimensionOptions options;
  private final Run run;
  private final Instant clock = Instant.now();
  private final List<Edits.Planned> edits = new ArrayList<>();
  private Summary.Written written = new Summary.Written(0, 0, 0);

  Transaction(Load load, Settings settings, DimensionOptions options, Run run) {
    this.load = load;
    this.settings = settings;
    this.options = options;
    this.run = run;
  }

  /** Does everything but commit: after this, the sinks have ended and the edits are applied. */
  Summary prepare(
      String table, Input given, @Nullable Input specialMembers, List<ChangeSink> sinks) {
    Target target = Target.prepare(load, table, given, settings, options, run);
    Dimension dimension = target.dimension();
    boolean wholeRows = sinks.stream().anyMatch(ChangeSink::needsWholeRows);
    Timeline timeline = History.timeline(dimension, settings.zone);
    Source source =
        Source.converted(
            given, target.plan(), dimension.schema(), timeline, settings, options, wholeRows, run);
    if (specialMembers == null && PartialRead.suits(load, target, options, run.allocator())) {
      List<Batch> rows = source.fetch(run);
      source = source.replaying(rows);
      KeyValues wanted =
          new KeyValues(rows, source, source.plan().keys(), dimension.schema(), run.allocator());
      if (PartialRead.haveOneSpelling(wanted)) {
        try (TableReader part = load.read(wanted.fields(), wanted)) {
          Sides sides = read(part, target, source, null, wholeRows);
          if (sides.fold().survey().observeRest(load)) {
            return reconcile(sides, target, sinks);
          }
        }
      }
    }
    try (TableReader all = load.read()) {
      Sides sides = read(all, target, source, specialMembers, wholeRows);
      if (options.whole != null) {
        sides.fold().survey().observeGreatest(load);
      }
      return reconcile(sides, target, sinks);
    }
  }

  private Sides read(
      TableReader reader,
      Target target,
      Source source,
      @Nullable Input specialMembers,
      boolean wholeRows) {
    Dimension dimension = target.dimension();
    Input table = new Input(dimension.table(), reader, run);
    History history = new History(table, dimension, options, settings.zone, clock, run.allocator());
    MemberList members =
        specialMembers == null
            ? null
            : new MemberList(specialMembers, history, target.plan(), settings.zone, run);
    Keys keys = new Keys(source.plan(), table, source.input(), settings, run.allocator());
    int[] kept =
        Schema.union(
            Review.keptColumns(dimension, source, options, wholeRows),
            members == null ? new int[0] : members.columns());
    return Sides.read(history, keys, kept, source, members, run);
  }

  private Summary reconcile(Sides sides, Target target, List<ChangeSink> sinks) {
    Dimension dimension = target.dimension();
    Fold fold = sides.fold();
    MemberList members = sides.members();
    Terms terms = Terms.of(sides, settings, options, target.added());
    if (options.onMissing == OnMissing.DELETE
        && !dimension.canEndRows()
        && fold.hasEarlierVersions()) {
      throw new TableDeltaException(
          "In %s, deleting a key's latest version would make the one before it current. Use --on-missing tombstone:COL."
              .formatted(dimension.table()));
    }
    Review review = new Review(terms, fold.batches(), run);
    review.requireOneSpelling(fold, run);
    Summary compared = review.comparison.summary(clock);
    terms.times().requireNotBackDated();
    if (options.whole == null) {
      DeleteGuard.check(compared, options, review::countInScope);
    } else if (options.onMissing != OnMissing.KEEP) {
      load.noteKeysInScope(review.countInScope());
    }
    Surrogates surrogates = new Surrogates(terms.history(), fold.survey());
    if (members != null) {
      plan(members.review(terms, run), fold, surrogates);
    }
    plan(review, fold, surrogates);
    Layout layout =
        new Layout(
            dimension.schema(),
            terms.source().input().schema(),
            terms.plan(),
            dimension.identifier());
    Emitter.emit(review.comparison, layout, sinks, run);
    review.comparison.verifyUnchanged();
    apply(terms);
    // The edits were made from the source's rows only now.
    terms.source().input().reader().verifyUnchanged();
    return compared.ofLoad(written, run.warnings());
  }

  private void plan(Review review, Fold fold, Surrogates surrogates) {
    Agenda agenda = new Agenda(review, fold, run);
    edits.addAll(new Edits(review, agenda, surrogates).plan());
    review.terms.source().warnOfRounding(review.terms.dimension().schema(), run);
    agenda.warn(run);
    Summary.Written more = agenda.written();
    written =
        new Summary.Written(
            written.inserted() + more.inserted(),
            written.updated() + more.updated(),
            written.deleted() + more.deleted());
  }

  private void apply(Terms terms) {
    if (edits.isEmpty()) {
      return;
    }
    run.progress().phase("Loading", -1);
    long[] affected = load.apply(edits.stream().map(Edits.Planned::edit).toList());
    for (int i = 0; i < affected.length && !options.dryRun; i++) {
      if (affected[i] != edits.get(i).affected()) {
        throw new TableDeltaException(
            "%s: an edit that should write %s wrote %d. Look for a trigger, or for keys that are stored in several spellings."
                .formatted(
                    terms.dimension().table(),
                    Texts.count(edits.get(i).affected(), "row"),
                    affected[i]));
      }
    }
    if (written.inserted() > 0 && !terms.specials().shareKeys()) {
      requireOneCurrentRow(terms);
    }
  }

  /** Asks the destination, whose collation may find keys equal that the engine did not. */
  private void requireOneCurrentRow(Terms terms) {
    Dimension dimension = terms.dimension();
    int[] key = terms.keys().columns();
    if (!dimension.canEndRows()) {
      int[] unique = Schema.union(key, dimension.columns(Dimension.HISTORY));
      load.requireDistinct(
          dimension.schema().select(unique).fields(), Rows.empty(Schema.of(), run.allocator()));
      return;
    }
    Job job = dimension.has(Job.CURRENT) ? Job.CURRENT : Job.END;
    Cells current =
        job == Job.CURRENT ? terms.history().flag(job).cell(true) : terms.times().openEndCell();
    if (job == Job.END && !current.isNull(0)) {
      current.addNull();
    }
    load.requireDistinct(
        dimension.schema().select(key).fields(),
        new Rows(Schema.of(dimension.field(job)), new Cells[] {current}));
  }
}
