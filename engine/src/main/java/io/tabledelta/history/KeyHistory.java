package io.tabledelta.history;

import io.tabledelta.history.Remarks.Remark;
import io.tabledelta.plan.DimensionOptions;
import io.tabledelta.plan.OnMissing;
import io.tabledelta.plan.Role;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.versions.Timeline;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The dimension rules for dated changes: applies one key's changes, in order of time, to all its
 * versions. For one thread, and one key after another.
 */
final class KeyHistory {
  private final LoadContext context;
  private final DimensionOptions options;
  private final VersionValues values;
  private final DatedOutcomes outcomes;
  private final long loadTime;
  private final OptionalLong firstStart;

  /** Oldest first. */
  private List<Version> versions = List.of();

  KeyHistory(LoadContext context, VersionValues values, DatedOutcomes outcomes) {
    this.context = context;
    this.options = context.options();
    this.values = values;
    this.outcomes = outcomes;
    this.loadTime = context.times().loadTime();
    this.firstStart = context.times().firstStart();
  }

  /** Returns the versions as they will be, and leaves in the list the changes that were applied. */
  List<Version> apply(List<DatedRow> stored, List<DatedChange> changes) {
    versions = values.load(stored);
    changes.removeIf(
        change -> {
          String fault = change.deletes() ? delete(change) : change(change);
          if (fault != null) {
            outcomes.reject(change.row.id(), fault);
          }
          return fault != null;
        });
    if (!changes.isEmpty() && isListedButGone(changes.getLast())) {
      bringBack(changes.getLast());
    }
    values.finish(versions);
    for (DatedChange change : changes) {
      // Changes that cancel out, as in a feed that is loaded again, are no changes.
      if (change.overwritten != null && !values.isAltered(change.overwritten)) {
        change.kind = change.deletes() ? null : ChangeKind.UNCHANGED;
      }
    }
    return versions;
  }

  /** Applies a row with values, or returns why it is a bad row. */
  private @Nullable String change(DatedChange change) {
    int at = lastStartingBy(change.time);
    Version held = holding(at, change.time);
    Version base = nearestWithValues(at);
    values.compare(change, base);
    String fault = base != null && base.isInferred ? null : values.fault(change, base);
    if (fault != null) {
      return fault;
    }
    if (base != null && base.isInferred) {
      fill(base, change);
    } else if (isLate(change.time)) {
      return acceptLate(change, held, at);
    } else if (held != null && held.start == change.time && startsVersion(change, held)) {
      return correct(change, held, at);
    } else {
      fault = checkEnd(change, at);
      if (fault == null) {
        place(change, at, held, base);
      }
    }
    return fault;
  }

  private boolean startsVersion(DatedChange change, Version held) {
    return values.isTombstone(held) || values.changes(change, Role.TYPE2);
  }

  /** The first real row fills its placeholder. A splice must still remember the row's own time. */
  private void fill(Version placeholder, DatedChange change) {
    values.fill(placeholder, change);
    change.kind = ChangeKind.CHANGED_TYPE1;
    int at = lastStartingBy(change.time);
    boolean isRemembered =
        options.splices && change.isDated() && at >= 0 && versions.get(at).start < change.time;
    end(isRemembered ? insert(at, change.time, change, placeholder) : placeholder, change);
  }

  /** Without a splice, the past may only be repeated. */
  private @Nullable String acceptLate(DatedChange change, @Nullable Version held, int at) {
    boolean repeats =
        held != null
            && !startsVersion(change, held)
            && (change.row.end() == Timeline.NO_END || change.row.end() == held.end);
    // A row that an earlier load had to date at its own load time is the current row now.
    if (!repeats && change.isLast && (at < 0 || (held != null && held.start == change.time))) {
      values.compare(change, versions.getLast());
      repeats = isLive(versions.getLast()) && !values.changes(change, null);
    }
    change.kind = ChangeKind.UNCHANGED;
    return repeats ? null : late(change);
  }

  private String late(DatedChange change) {
    Version last = versions.getLast();
    return HistoryRules.describeLate(
        show(change.time),
        last.isOpen() ? "start" : "end",
        show(last.isOpen() ? last.start : last.end));
  }

  /** A change of Type 2 values at a version's own start. */
  private @Nullable String correct(DatedChange change, Version held, int at) {
    if (!options.splices && change.isDated()) {
      if (!change.isLast || options.endedAt != null) {
        return "the change is dated %s (--changed-at), just when a version with other values starts; --late splice corrects that version"
            .formatted(show(change.time));
      }
      change.time = Math.max(change.time, loadTime);
    }
    if (!options.splices) {
      outcomes.remarks.add(change.time == held.start ? Remark.AMENDED : Remark.MOVED_TO_LOAD_TIME);
    }
    String fault = checkEnd(change, at);
    if (fault == null) {
      place(change, at, held, nearestWithValues(at));
    }
    return fault;
  }

  private @Nullable String checkEnd(DatedChange change, int at) {
    long end = change.row.end();
    if (end == Timeline.NO_END) {
      return null;
    }
    if (end <= change.time) {
      return "it ends (--ended-at) no later than it starts, at " + show(change.time);
    }
    if (at + 1 < versions.size() && versions.get(at + 1).start < end) {
      return "its range (--ended-at) overlaps that of the stored version which starts at "
          + show(versions.get(at + 1).start);
    }
    return change.isLast
            && at + 1 == versions.size()
            && end - context.history().closedTick() > loadTime
        ? "it ends (--ended-at) after the load time, %s, so it is neither current nor past"
            .formatted(show(loadTime))
        : null;
  }

  /** Writes a change to the version that holds at its time, or starts a version then. */
  private void place(DatedChange change, int at, @Nullable Version held, @Nullable Version base) {
    change.kind = kind(change, at, held);
    // Only a version of its own remembers a row, in case a change from before it is still to come.
    boolean isRemembered = change.isDated() && (options.splices || options.endedAt != null);
    Version version;
    if (held != null
        && (held.start == change.time || !(isRemembered || startsVersion(change, held)))) {
      version = held;
      values.overwrite(held, change, base);
      change.overwritten = change.kind == ChangeKind.UNCHANGED ? null : held;
    } else if (versions.isEmpty() && firstStart.orElse(change.time) < change.time) {
      version = insert(at, firstStart.getAsLong(), change, null);
      version = options.splices ? insert(0, change.time, change, version) : version;
    } else {
      version = insert(at, change.time, change, base);
      if (change.kind == ChangeKind.UNCHANGED) {
        outcomes.remarks.add(Remark.REMEMBERED);
      }
    }
    end(version, change);
  }

  private ChangeKind kind(DatedChange change, int at, @Nullable Version held) {
    if (held == null || held.isMarked) {
      return at < 0 && change.partner != null ? ChangeKind.CHANGED_TYPE2 : ChangeKind.NEW;
    }
    if (values.changes(change, Role.TYPE2)) {
      return ChangeKind.CHANGED_TYPE2;
    }
    return values.changes(change, null) ? ChangeKind.CHANGED_TYPE1 : ChangeKind.UNCHANGED;
  }

  /** Gives a version the end that the source names. The last is open again if it names none. */
  private void end(Version version, DatedChange change) {
    long end = change.row.end();
    if (options.endedAt != null
        && end != version.end
        && end > version.start
        && (end != Timeline.NO_END || version.equals(versions.getLast()))) {
      version.end = end;
      if (version.stored != null && change.isLast && change.kind == ChangeKind.UNCHANGED) {
        change.kind = ChangeKind.CHANGED_TYPE1;
      }
    }
  }

  /** Starts a version after the one at this position. It holds until that one did, or the next. */
  private Version insert(int at, long start, DatedChange change, @Nullable Version base) {
    Version before = at < 0 ? null : versions.get(at);
    Version next = at + 1 < versions.size() ? versions.get(at + 1) : null;
    Version neighbour = before != null ? before : next;
    Version version =
        values.start(change, start, base, neighbour == null ? null : neighbour.origin);
    version.end = next == null ? Timeline.NO_END : next.start;
    if (before != null && before.end > start) {
      version.end = before.end;
      before.end = start;
    }
    versions.add(at + 1, version);
    return version;
  }

  /** Applies a row that deletes its key, or returns why it is a bad row. */
  private @Nullable String delete(DatedChange change) {
    Version last = versions.isEmpty() ? null : versions.getLast();
    if (last != null
        && (last.isInferred || (last.origin != null && last.origin.is(DatedRow.PROTECTED)))) {
      return null;
    }
    int at = lastStartingBy(change.time);
    Version held = holding(at, change.time);
    if (held == null || held.isMarked) {
      return options.splices && options.onMissing != OnMissing.KEEP
          ? rememberDelete(change, at)
          : null;
    }
    change.partner = held.latest;
    if (isLate(change.time)) {
      boolean isDone =
          options.onMissing == OnMissing.FLAG || (change.isLast && !isLive(versions.getLast()));
      return isDone || options.onMissing == OnMissing.KEEP ? null : late(change);
    }
    change.kind = ChangeKind.DELETED;
    return switch (options.onMissing) {
      case KEEP, DELETE -> null;
      case FLAG -> mark(held, change);
      case EXPIRE, TOMBSTONE ->
          options.splices ? spliceDelete(change, at, held) : endLast(change, at, held);
    };
  }

  private static @Nullable String mark(Version version, DatedChange change) {
    version.isMarked = true;
    change.overwritten = version;
    return null;
  }

  /** An end after the load time would stop the next run, and one at the start leaves no range. */
  private @Nullable String endLast(DatedChange change, int at, Version held) {
    if (change.isLast && (change.time > loadTime || change.time == held.start)) {
      change.time = loadTime;
    }
    if (change.time <= held.start) {
      outcomes.remarks.add(Remark.WAITING);
    } else if (options.onMissing == OnMissing.TOMBSTONE) {
      insert(at, change.time, change, held).isMarked = true;
    } else {
      held.end = change.time;
    }
    return null;
  }

  private @Nullable String spliceDelete(DatedChange change, int at, Version held) {
    if (options.onMissing == OnMissing.TOMBSTONE) {
      return mark(held.start == change.time ? held : insert(at, change.time, change, held), change);
    }
    boolean endsByDelete =
        !held.isOpen() && (at + 1 == versions.size() || versions.get(at + 1).start > held.end);
    if (endsByDelete || held.start == change.time || change.time > loadTime) {
      return cannotRemember(change);
    }
    held.end = change.time;
    return null;
  }

  /** A delete that ends nothing must still end a version that a later load puts before it. */
  private @Nullable String rememberDelete(DatedChange change, int at) {
    if (options.onMissing != OnMissing.TOMBSTONE) {
      return at >= 0 && versions.get(at).end == change.time ? null : cannotRemember(change);
    }
    if (at < 0 || versions.get(at).start < change.time) {
      insert(at, change.time, change, nearestWithValues(at)).isMarked = true;
      outcomes.remarks.add(Remark.REMEMBERED);
    }
    return null;
  }

  private String cannotRemember(DatedChange change) {
    return ("the delete at %s cannot be kept as the end of a version, as --late splice needs;"
            + " --on-missing tombstone:COL keeps every delete as a row")
        .formatted(show(change.time));
  }

  /** Whether a whole source has the key, though nothing in it is later than the key's end. */
  private boolean isListedButGone(DatedChange change) {
    return change.isLast
        && !options.partial
        && options.onMissing != OnMissing.KEEP
        && options.deletedWhen.entries().isEmpty()
        && change.row.end() == Timeline.NO_END
        && !isLive(versions.getLast());
  }

  private void bringBack(DatedChange change) {
    int at = versions.size() - 1;
    Version last = versions.get(at);
    Version base = nearestWithValues(at);
    values.compare(change, base);
    change.time = last.isOpen() ? Math.max(last.start, loadTime) : last.end;
    if (last.isOpen() && (change.time == last.start || !startsVersion(change, last))) {
      values.overwrite(last, change, base);
    } else {
      insert(at, change.time, change, base);
    }
    change.kind = ChangeKind.NEW;
    change.overwritten = null;
  }

  private boolean isLate(long time) {
    Version last = versions.isEmpty() || options.splices ? null : versions.getLast();
    return last != null && time < (last.isOpen() ? last.start : last.end);
  }

  private static boolean isLive(Version version) {
    return version.isOpen() && !version.isMarked;
  }

  /** The position of the last version that starts at or before a time; -1 if there is none. */
  private int lastStartingBy(long time) {
    int low = -1;
    for (int high = versions.size() - 1; low < high; ) {
      int middle = (low + high + 1) >> 1;
      if (versions.get(middle).start <= time) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private @Nullable Version holding(int at, long time) {
    return at >= 0 && time < versions.get(at).end ? versions.get(at) : null;
  }

  /** The last version up to this position that is no tombstone, or else the first after it. */
  private @Nullable Version nearestWithValues(int at) {
    for (int before = at; before >= 0; before--) {
      if (!values.isTombstone(versions.get(before))) {
        return versions.get(before);
      }
    }
    for (int after = at + 1; after < versions.size(); after++) {
      if (!values.isTombstone(versions.get(after))) {
        return versions.get(after);
      }
    }
    return null;
  }

  private String show(long time) {
    return context.history().timeline().show(time);
  }
}
