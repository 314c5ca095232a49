package io.tabledelta.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.history.Version.Previous;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.plan.OnMissing;
import io.tabledelta.plan.Role;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.rule.Verdict;
import io.tabledelta.value.Scalar;
import io.tabledelta.versions.Timeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each column's role means for the versions of one key after another. For one thread. */
final class VersionValues {
  private final LoadContext context;
  private final ColumnPair[] pairs;
  private final int keyParts;
  private final KeyGroup group;
  private final EditColumns columns;
  private final List<EditColumns.Companion> companions;
  private final List<CellCopy> fromSource;
  private final List<EditColumns.CompanionCopy> toCompanion;
  private final Rows scratch;
  private final Scalar left = new Scalar();
  private final Scalar right = new Scalar();
  private final OptionalLong firstStart;

  /** The stored versions whose companions a load wrote by itself, and a splice must leave. */
  private final Set<Version> withOwnPrevious = new HashSet<>();

  /** The stored version, from {@code --first-valid-from} on, that only repeats the next. */
  private @Nullable Version leadIn;

  private @Nullable DatedRow storedFirst;
  private @Nullable DatedRow storedLatest;

  VersionValues(LoadContext context, KeyGroup group) {
    this.context = context;
    this.pairs = context.plan().pairs().toArray(ColumnPair[]::new);
    this.keyParts = context.plan().keys().size();
    this.group = group;
    this.columns = new EditColumns(context);
    this.companions = columns.companions();
    this.fromSource = Stream.of(pairs).map(columns::fromSource).toList();
    this.toCompanion = companions.stream().map(columns::toCompanion).toList();
    this.scratch = Rows.empty(context.dimension().schema(), context.allocator());
    this.firstStart = context.times().firstStart();
  }

  /** A key's stored versions, oldest first. Refuses a history that a change has no one place in. */
  List<Version> load(List<DatedRow> rows) {
    rows.sort(Comparator.comparingLong(DatedRow::start));
    boolean hasEnd = context.dimension().has(SystemColumn.END);
    List<Version> versions = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      DatedRow row = rows.get(i);
      long start = context.times().cut(row.start());
      long next =
          i + 1 < rows.size() ? context.times().cut(rows.get(i + 1).start()) : Timeline.NO_END;
      long end = hasEnd || next == Timeline.NO_END ? row.end() : next;
      end = end == Timeline.NO_END ? end : context.times().cut(end);
      if (end > next || end <= start) {
        throw new TableDeltaException(
            "%s, key %s: its versions overlap, or one is empty. Find such rows with tabledelta check, and correct them."
                .formatted(context.dimension().table(), showKey(row)));
      }
      versions.add(new Version(row, start, end, pairs.length, companions.size()));
    }
    noteStored(versions);
    return versions;
  }

  private void noteStored(List<Version> versions) {
    withOwnPrevious.clear();
    storedFirst = null;
    Version before = null;
    for (Version version : versions) {
      if (!isTombstone(version)) {
        for (int c = 0; context.options().splices && c < companions.size(); c++) {
          if (!isStored(inherited(before, version, c), version, c)) {
            withOwnPrevious.add(version);
          }
        }
        storedFirst = before == null ? version.stored : storedFirst;
        before = version;
      }
    }
    storedLatest = before == null ? null : before.stored;
    boolean leadsIn =
        versions.size() > 1
            && firstStart.equals(OptionalLong.of(versions.get(0).start))
            && IntStream.range(keyParts, pairs.length)
                .noneMatch(p -> group.differ(versions.get(0).latest, versions.get(1).latest, p));
    leadIn = leadsIn ? versions.getFirst() : null;
  }

  /** Whether a version only says that its key was gone. A flagged one still has its own values. */
  boolean isTombstone(Version version) {
    return version.isMarked && context.options().onMissing != OnMissing.FLAG;
  }

  /** Gives a change its verdicts against a version, if there is one. */
  void compare(DatedChange change, @Nullable Version version) {
    if (version != null) {
      change.partner = version.latest;
      change.compared = version.values.clone();
      change.verdicts = new Verdict[pairs.length];
      for (int pair = 0; pair < pairs.length; pair++) {
        DatedRow value = change.values[pair];
        change.verdicts[pair] =
            value != null && pairs[pair].role().isCompared()
                ? group.compare(version.values[pair], value, pair)
                : Verdict.EQUAL;
      }
    }
  }

  /** Whether a column with this role has changed, or with null any column. */
  boolean changes(DatedChange change, @Nullable Role role) {
    for (int pair = keyParts; pair < pairs.length; pair++) {
      if (change.isChanged(pair) && (role == null || pairs[pair].role() == role)) {
        return true;
      }
    }
    return false;
  }

  /** Why a change, once compared, is a bad row; null if it is none. */
  @Nullable String fault(DatedChange change, @Nullable Version base) {
    for (int pair = keyParts; pair < pairs.length; pair++) {
      if (pairs[pair].role() == Role.FIXED && change.isChanged(pair)) {
        return HistoryRules.describeFixed(
            pairs[pair], group.show(change.compared[pair], pair), group.show(change.row, pair));
      }
      if (base == null && change.values[pair] == null && columns.isRequired(pairs[pair])) {
        return HistoryRules.describeNothingToKeep(pairs[pair]);
      }
    }
    return null;
  }

  /** A new version: the change's values, and for the others those of the version nearest to it. */
  Version start(DatedChange change, long start, @Nullable Version base, @Nullable DatedRow origin) {
    Version version = new Version(change.row, origin, start, pairs.length, companions.size());
    takeAll(version, change, base);
    return version;
  }

  private void takeAll(Version version, DatedChange change, @Nullable Version base) {
    boolean follows = base != null && base.start <= version.start;
    if (base != null) {
      version.copyValues(base);
    }
    if (!follows) {
      Arrays.fill(version.previous, null);
    }
    for (int pair = keyParts; pair < pairs.length && !change.deletes(); pair++) {
      if (!follows || pairs[pair].role() != Role.TYPE0) {
        take(version, change, pair, follows);
      }
    }
  }

  private void take(Version version, DatedChange change, int pair, boolean movesOld) {
    for (int c = 0; movesOld && c < companions.size(); c++) {
      if (companions.get(c).pair() == pair && change.isChanged(pair)) {
        version.previous[c] = new Previous(version.values[pair], true);
      }
    }
    version.values[pair] = requireNonNullElse(change.values[pair], version.values[pair]);
  }

  /** Writes a change to a version in place, and takes off any mark. */
  void overwrite(Version version, DatedChange change, @Nullable Version base) {
    if (isTombstone(version)) {
      takeAll(version, change, base);
    } else if (version.isMarked || changes(change, null)) {
      for (int pair = keyParts; pair < pairs.length; pair++) {
        if (change.isChanged(pair) || pairs[pair].role() == Role.UNTRACKED) {
          take(version, change, pair, true);
        }
      }
    } else {
      return;
    }
    version.latest = change.row;
    version.isMarked = false;
  }

  /** A placeholder takes every value, and none of its own was ever the member's. */
  void fill(Version placeholder, DatedChange change) {
    for (int pair = keyParts; pair < pairs.length; pair++) {
      take(placeholder, change, pair, false);
    }
    placeholder.latest = change.row;
    placeholder.isInferred = false;
  }

  /** Settles what follows from the order of the versions, once every change has its place. */
  void finish(List<Version> versions) {
    if (leadIn != null && context.options().splices && !isTombstone(versions.get(1))) {
      leadIn.copyValues(versions.get(1));
    }
    Version first = null;
    Version before = null;
    long number = 0;
    for (Version version : versions) {
      number = version.stored == null ? number + 1 : Math.max(number + 1, version.number);
      version.number = number;
      if (context.options().splices) {
        follow(version, before, first);
      }
      if (!isTombstone(version)) {
        first = first == null ? version : first;
        before = version;
      }
    }
    for (Version version : versions) {
      if (before != null) {
        share(Role.TYPE1_ALL, before, storedLatest, version);
      }
    }
    versions.forEach(this::keepStoredWhereEqual);
  }

  /** What a version has from those before it, which a splice may have changed. */
  private void follow(Version version, @Nullable Version before, @Nullable Version first) {
    if (isTombstone(version)) {
      if (before != null) {
        version.copyValues(before);
      }
      return;
    }
    if (first != null) {
      share(Role.TYPE0, first, storedFirst, version);
    }
    for (int c = 0; c < companions.size() && !withOwnPrevious.contains(version); c++) {
      version.previous[c] = inherited(before, version, c);
    }
  }

  /** Gives a version the values of a role: a stored one only where they are not those of before. */
  private void share(Role role, Version from, @Nullable DatedRow hadBefore, Version to) {
    for (int pair = keyParts; pair < pairs.length; pair++) {
      if (pairs[pair].role() == role) {
        boolean isNew = hadBefore == null || group.differ(hadBefore, from.values[pair], pair);
        to.values[pair] = isNew || to.stored == null ? from.values[pair] : to.stored;
      }
    }
  }

  private @Nullable Previous inherited(@Nullable Version before, Version version, int companion) {
    int pair = companions.get(companion).pair();
    if (before == null) {
      return null;
    }
    return group.differ(before.values[pair], version.values[pair], pair)
        ? new Previous(before.values[pair], true)
        : before.previous[companion];
  }

  private void keepStoredWhereEqual(Version version) {
    DatedRow stored = version.stored;
    if (stored == null) {
      return;
    }
    for (int pair = 0; pair < pairs.length; pair++) {
      if (pair < keyParts
          || (pairs[pair].role() != Role.UNTRACKED
              && !group.differ(stored, version.values[pair], pair))) {
        version.values[pair] = stored;
      }
    }
    for (int c = 0; c < companions.size(); c++) {
      if (isStored(version.previous[c], version, c)) {
        version.previous[c] = new Previous(stored, false);
      }
    }
    if (!isAltered(version)) {
      Arrays.fill(version.values, stored);
    }
  }

  /**
   * Whether a version, once finished, is new or has other values or marks than it was stored with.
   */
  boolean isAltered(Version version) {
    DatedRow stored = version.stored;
    if (stored == null
        || version.isMarked != stored.is(DatedRow.DELETED)
        || version.isInferred != stored.is(DatedRow.INFERRED)) {
      return true;
    }
    for (int pair = keyParts; pair < pairs.length; pair++) {
      if (pairs[pair].role() != Role.UNTRACKED && !version.values[pair].equals(stored)) {
        return true;
      }
    }
    return IntStream.range(0, companions.size()).anyMatch(c -> hasOtherPrevious(version, c));
  }

  static boolean hasOtherPrevious(Version version, int companion) {
    return !(version.previous[companion] instanceof Previous(DatedRow row, boolean isMoved)
        && !isMoved
        && row.equals(version.stored));
  }

  /** Whether a stored version's companion holds this already. */
  private boolean isStored(@Nullable Previous value, Version version, int companion) {
    int column = companions.get(companion).column();
    Cells wanted = scratch.column(column);
    wanted.clear();
    addPrevious(value, companion, wanted);
    Cells stored = group.stored(column);
    int row = requireNonNull(version.stored).position();
    if (wanted.isNull(0) || stored.isNull(row) || !stored.type().kind().isScalar()) {
      return wanted.identical(0, stored, row);
    }
    left.load(wanted, 0);
    right.load(stored, row);
    return left.sameValue(right);
  }

  /** Appends a row's cell of a pair, as the destination will hold it. */
  void add(DatedRow row, int pair, Cells into) {
    if (row.is(DatedRow.STORED)) {
      into.addView(group.cells(row, pair), row.position());
    } else {
      fromSource.get(pair).add(group.cells(row, pair), row.position(), into);
    }
  }

  /** {@linkplain #add Adds} each version's cell of a pair. */
  void addAll(Version[] versions, int pair, Cells into) {
    if (!fromSource.get(pair).equals(CellCopy.VIEW)) {
      Stream.of(versions).forEach(version -> add(version.values[pair], pair, into));
      return;
    }
    int first = into.extend(versions.length);
    for (int i = 0; i < versions.length; i++) {
      DatedRow row = versions[i].values[pair];
      Cells cells = group.cells(row, pair);
      into.set(first + i, cells.word(row.position()), cells.length(row.position()));
    }
  }

  void addPrevious(@Nullable Previous value, int companion, Cells into) {
    int pair = companions.get(companion).pair();
    if (value == null) {
      into.addNull();
    } else if (!value.isMoved()) {
      into.addView(group.stored(companions.get(companion).column()), value.row().position());
    } else {
      Cells moved = scratch.column(pairs[pair].oldColumn());
      moved.clear();
      add(value.row(), pair, moved);
      toCompanion.get(companion).add(moved, 0, into, () -> showKey(value.row()));
    }
  }

  String showKey(DatedRow row) {
    return ColumnPair.showKey(context.plan().keys(), group.key(row, keyParts), row.position());
  }
}
