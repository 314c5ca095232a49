package io.tabledelta.load;

import static java.util.Objects.requireNonNull;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.EqualKeys;
import io.tabledelta.bind.Keys;
import io.tabledelta.bind.Source;
import io.tabledelta.change.ChangeSet;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Schema;
import io.tabledelta.history.DatedPass;
import io.tabledelta.history.DatedSource;
import io.tabledelta.history.HistoryPass;
import io.tabledelta.history.LoadContext;
import io.tabledelta.history.SpecialMembers;
import io.tabledelta.match.Comparison;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.Duplicates;
import io.tabledelta.plan.Role;
import io.tabledelta.plan.Settings;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.scan.Input;
import io.tabledelta.scan.Replay;
import io.tabledelta.scan.SelectedRows;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Spellings;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Workers;
import io.tabledelta.versions.History;
import io.tabledelta.versions.LatestVersions;
import io.tabledelta.versions.Times;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source against a dimension, for a diff and a merge alike: finds each key's latest version,
 * matches the source with those, and applies the dimension rules.
 */
final class DimensionComparison {
  private final Job job;
  private final Target target;
  private final History history;
  private final Keys keys;
  private final @Nullable MemberList members;
  private final @Nullable Spellings spellings;
  private LatestVersions latest;

  /** Every version, where the source's rows are placed by date; else none. */
  private List<Batch> versions = List.of();

  private Source source;

  /** The dimension's columns, which refuse the source's values that the database has refused. */
  private Schema columns;

  /** Reads the dimension. Where either side waits for a server, the source is fetched meanwhile. */
  DimensionComparison(
      Job job, Target target, Input table, Source source, @Nullable Input specialMembers) {
    Run run = job.run();
    Settings settings = job.settings();
    Dimension dimension = target.dimension();
    this.job = job;
    this.target = target;
    this.columns = dimension.schema();
    this.spellings = table.reader().spellings();
    this.history =
        new History(table, dimension, job.options(), settings.zone, job.clock(), run.allocator());
    this.members =
        specialMembers == null
            ? null
            : new MemberList(specialMembers, history, target.plan(), settings.zone, run);
    this.keys = new Keys(source.plan(), table, source.input(), settings, run.allocator());
    int[] kept =
        Schema.union(
            job.sinkColumns(table),
            LoadContext.oldColumns(dimension, source, job.options()),
            members == null ? new int[0] : members.columns());
    AtomicReference<LatestVersions> found = new AtomicReference<>();
    Runnable scan = () -> found.set(findLatest(kept));
    TableReader reader = source.input().reader();
    if (reader.isRemote() || (table.reader().isRemote() && !(reader instanceof Replay))) {
      this.source = Workers.beside(scan, () -> source.replaying(source.fetch(run)));
    } else {
      scan.run();
      this.source = source;
    }
    this.latest = requireNonNull(found.get());
  }

  private LatestVersions findLatest(int[] kept) {
    if (!job.options().placesByDate(job.settings())) {
      return new LatestVersions(history, history.table().reader(), keys, kept, job.run());
    }
    int[] all = Schema.union(kept, target.dimension().columns(List.of(SystemColumn.values())));
    versions = Replay.fetch(history.table().reader(), all, job.run());
    return new LatestVersions(history, borrowedVersions(), keys, kept, job.run());
  }

  private TableReader borrowedVersions() {
    return Replay.of(history.table(), versions.stream().<Batch>map(SelectedRows::all).toList())
        .reader();
  }

  /** A source whose values are brought into the types of the dimension. */
  static Source convert(Job job, Target target, Input source) {
    return convert(job, target, source, target.dimension().schema());
  }

  private static Source convert(Job job, Target target, Input source, Schema columns) {
    return Source.converted(
        source,
        target.plan(),
        columns,
        History.timeline(target.dimension(), job.settings().zone).type(),
        job.settings(),
        job.options(),
        job.needsWholeRows(),
        job.run());
  }

  /** The latest versions, which comparing the source may replace. */
  LatestVersions latest() {
    return latest;
  }

  /** Compares the source. Only once, since it takes the special members out of the versions. */
  HistoryPass compareSource() {
    EqualKeys equal =
        new EqualKeys(new Binding(source.plan(), history.table(), source.input()), keys, job.run());
    return job.options().placesByDate(job.settings())
        ? placeByDate(equal)
        : compareWithLatest(equal);
  }

  /** Asks the database only about what a first comparison leaves in doubt. */
  private HistoryPass compareWithLatest(EqualKeys equal) {
    SpecialMembers specials = takeSpecialMembers();
    ChangeSet first = match();
    ChangeSet compared =
        findsBadValues(rows(first), pair -> RefusedValues.unlessEqual(first, pair))
            ? match()
            : first;
    if (!equal.areExact() && askAboutKeys(compared, equal)) {
      if (DatabaseQuestions.preferStored(latest.batches(), equal)) {
        latest = latest.rescan(equal.unifiedTable().reader(), job.run());
        specials = takeSpecialMembers();
        source = source.replaying(rows(compared));
        compared = match();
      }
      DatabaseQuestions.preferStored(specials.stored(), equal);
      compared = matchAgain(compared, unify(rows(compared), false, equal));
    }
    if (spellings != null) {
      compared = matchAgain(compared, DatabaseQuestions.settleCells(compared, columns, spellings));
    }
    return new HistoryPass(compared, null, context(specials), job.run());
  }

  /** Any row may meet any other of its key, so the database is asked about all beforehand. */
  private HistoryPass placeByDate(EqualKeys equal) {
    Run run = job.run();
    List<Batch> rows = source.fetch(run);
    if (findsBadValues(rows, _ -> _ -> true)) {
      rows = source.fetch(run);
    }
    if (!equal.areExact()) {
      rows.forEach(batch -> equal.doubt(batch, IntStream.range(0, batch.size()).toArray()));
      equal.doubtStored();
      if (equal.ask()) {
        DatabaseQuestions.preferStored(latest.batches(), equal);
        versions = unify(versions, true, equal);
        rows = unify(rows, false, equal);
        latest = latest.rescan(borrowedVersions(), run);
      }
    }
    if (spellings != null) {
      rows = DatabaseQuestions.respell(rows, source, columns, spellings, run);
    }
    source = source.replaying(rows);
    ChangeSet distinct =
        job.settings().duplicates instanceof Duplicates.History
            ? null
            : match(history.table(), List.of(), source, job.settings(), run);
    LoadContext context = context(takeSpecialMembers());
    DatedPass dated =
        new DatedPass(
            context,
            versions,
            new DatedSource(distinct == null ? rows : rows(distinct), distinct),
            job.options().splices && job.needsWholeRows(),
            run);
    return new HistoryPass(dated.changes(), dated, context, run);
  }

  /** If the database refuses some cells, the source is to be read again, with them as faults. */
  private boolean findsBadValues(List<Batch> rows, Function<ColumnPair, IntPredicate> inDoubt) {
    Schema refusing =
        spellings == null
            ? columns
            : new RefusedValues(spellings, source, rows, job.run()).addTo(columns, inDoubt);
    if (refusing.equals(columns)) {
      return false;
    }
    columns = refusing;
    source = convert(job, target, source.given(), columns);
    return true;
  }

  private static List<Batch> unify(List<Batch> batches, boolean isOld, EqualKeys equal) {
    return batches.stream().map(batch -> equal.unify(batch, isOld)).toList();
  }

  private LoadContext context(SpecialMembers specials) {

    return new LoadContext(
        history,
        latest,
        new Times(history, latest.statistics()),
        keys,
        source,
        job.settings(),
        spellings == null
            ? job.options()
            : DatabaseQuestions.widenScope(job.options(), target.dimension(), spellings),
        specials,
        target.added());
  }

  private SpecialMembers takeSpecialMembers() {
    return members == null
        ? SpecialMembers.byDefault(latest, history, keys, history.allocator())
        : members.takeFrom(latest, history, keys, job.run());
  }

  /** Returns whether the database knows of keys that are equal, though spelled differently. */
  private boolean askAboutKeys(ChangeSet compared, EqualKeys equal) {
    DatabaseQuestions.noteKeys(compared, equal);
    Dimension dimension = target.dimension();
    // Here it also matters how the other versions of a matched key are spelled.
    if (dimension.keepsHistory()
        && (!dimension.canEndRows()
            || source.plan().pairs().stream().anyMatch(pair -> pair.role() == Role.TYPE1_ALL))) {
      equal.doubtStored();
    }
    return equal.ask();
  }

  private ChangeSet match() {
    return match(history.table(), latest.batches(), source, job.settings(), job.run());
  }

  /** The comparison with these rows in place of the source's, unless they are the same. */
  private ChangeSet matchAgain(ChangeSet compared, List<Batch> rows) {
    if (rows.equals(rows(compared))) {
      return compared;
    }
    source = source.replaying(rows);
    return match();
  }

  private static List<Batch> rows(ChangeSet compared) {
    return compared.matched().newer().batches();
  }

  /** The passes whose edits a load applies: that of any listed members, and then the source's. */
  List<HistoryPass> withMembers(HistoryPass ofSource) {
    return members == null
        ? List.of(ofSource)
        : List.of(members.compare(ofSource.context(), job.run()), ofSource);
  }

  static ChangeSet match(
      Input table, List<Batch> stored, Source source, Settings settings, Run run) {
    Binding binding = new Binding(source.plan(), Replay.of(table, stored), source.input());
    return new Comparison(binding, settings, new int[0], source.columns(), true).run(run);
  }
}
