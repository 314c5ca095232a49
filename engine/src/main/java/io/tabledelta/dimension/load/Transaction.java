package io.tabledelta.dimension.load;

import static java.util.Objects.requireNonNull;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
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
import io.tabledelta.dimension.history.Times;
import io.tabledelta.emit.Emitter;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.plan.Plan;
import io.tabledelta.plan.Settings;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.rule.Leniency;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Workers;
import io.tabledelta.value.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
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
    Source converted =
        Source.converted(
            given, target.plan(), dimension.schema(), timeline, settings, options, wholeRows, run);
    boolean mayReadPart = specialMembers == null && mayReadPart(dimension, target.plan());
    List<Batch> early =
        mayReadPart ? Replay.fetch(converted.input().reader(), converted.columns(), run) : null;
    KeyValues wanted =
        early == null
            ? null
            : new KeyValues(
                early, converted, converted.plan().keys(), dimension.schema(), run.allocator());
    boolean readsPart = wanted != null && !wanted.hasAccents();
    try (TableReader reader =
        readsPart
            ? load.read(requireNonNull(wanted).fields(), requireNonNull(wanted))
            : load.read()) {
      History history =
          new History(
              new Input(table, reader, run),
              dimension,
              options,
              settings.zone,
              clock,
              run.allocator());
      MemberList members =
          specialMembers == null
              ? null
              : new MemberList(specialMembers, history, target.plan(), settings.zone, run);
      Keys keys =
          new Keys(converted.plan(), history.table(), converted.input(), settings, run.allocator());
      int[] kept =
          Schema.union(
              Review.keptColumns(dimension, converted, options, wholeRows),
              members == null ? new int[0] : members.columns());
      Sides sides =
          read(history, keys, kept, early == null ? converted : converted.replaying(early));
      Fold fold = sides.fold();
      if (readsPart || options.whole != null) {
        fold.survey().observeGreatest(load);
      }
      SpecialMembers specials =
          members == null
              ? SpecialMembers.byDefault(fold, history, keys, run.allocator())
              : members.takeFrom(fold, history, keys);
      Terms terms =
          new Terms(
              history,
              new Times(history, fold.survey()),
              keys,
              sides.source(),
              settings,
              options,
              specials,
              target.added(),
              run.allocator());
      return reconcile(terms, fold, members, sinks);
    }
  }

  /** Whether the destination can find the rows of a partial source's keys, and no others matter. */
  private boolean mayReadPart(Dimension dimension, Plan plan) {
    boolean findsKeys =
        plan.keys().stream()
            .allMatch(
                key -> {
                  Field field = dimension.schema().field(key.oldColumn());
                  Leniency leniency = key.leniency();
                  return !leniency.trim()
                      && (!leniency.ignoreCase() || field.is(Trait.IGNORES_CASE))
                      && (leniency.declared() == null || !field.type().kind().isText());
                });
    boolean needsTotal = options.maxDeletes != null && options.maxDeletes.isPercentage();
    boolean countsInText =
        Surrogates.areCounted(dimension)
            && !dimension.field(Job.SURROGATE).type().kind().isNumber();
    return options.partial && findsKeys && !needsTotal && !countsInText;
  }

  private record Sides(Fold fold, Source source) {}

  /**
   * Folds the destination. Where either side waits for a server, the source is fetched meanwhile.
   */
  private Sides read(History history, Keys keys, int[] kept, Source source) {
    TableReader reader = source.input().reader();
    if (!reader.isRemote() && (!history.table().reader().isRemote() || reader instanceof Replay)) {
      return new Sides(new Fold(history, keys, kept, run), source);
    }
    AtomicReference<Fold> fold = new AtomicReference<>();
    AtomicReference<List<Batch>> fetched = new AtomicReference<>();
    Runnable[] steps = {
      () -> fold.set(new Fold(history, keys, kept, run)),
      () -> fetched.set(Replay.fetch(reader, source.columns(), run))
    };
    new Workers(steps.length).forEach(steps.length, () -> step -> steps[step].run());
    return new Sides(requireNonNull(fold.get()), source.replaying(requireNonNull(fetched.get())));
  }

  private Summary reconcile(
      Terms terms, Fold fold, @Nullable MemberList members, List<ChangeSink> sinks) {
    Dimension dimension = terms.dimension();
    if (options.onMissing == OnMissing.DELETE
        && !dimension.canEndRows()
        && fold.hasEarlierVersions()) {
      throw new TableDeltaException(
          "In %s, deleting a key's latest version would make the one before it current. Use --on-missing tombstone:COL."
              .formatted(dimension.table()));
    }
    Review review = new Review(terms, fold.batches(), run);
    Summary compared = review.comparison.summary(clock);
    terms.times().requireNotBackDated();
    if (options.whole == null) {
      DeleteGuard.check(compared, options, review::countInScope);
    } else if (options.onMissing != OnMissing.KEEP) {
      load.noteKeysInScope(review.countInScope());
    }
    Surrogates surrogates = new Surrogates(terms.history(), fold.survey(), load);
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
