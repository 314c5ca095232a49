package io.tabledelta.versions;

import io.tabledelta.plan.Dimension;
import io.tabledelta.plan.SystemColumn;
import io.tabledelta.result.Audit.Issue;
import io.tabledelta.versions.Lineage.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds what is unsound in the versions of a key. For one thread. */
final class Inspector {
  private record Found(Issue issue, List<Version> versions) {}

  private final Auditor auditor;
  private final Dimension dimension;
  private final boolean comparesValues;
  private final List<Found> found = new ArrayList<>();

  Inspector(Auditor auditor, boolean comparesValues) {
    this.auditor = auditor;
    this.dimension = auditor.history().dimension();
    this.comparesValues = comparesValues;
  }

  void inspect(List<Version> versions) {
    // Special members may share a key, and are often typed in with no dates or flag.
    if (auditor.areSpecial(versions)) {
      versions.stream().filter(version -> !version.hasUnknownFlag()).forEach(this::inspect);
      return;
    }
    List<Version> current = auditor.current(versions);
    if (current.size() > 1) {
      note(Issue.SEVERAL_CURRENT, current);
    }
    Version reach = null;
    Version previous = null;
    for (Version version : versions) {
      boolean isSound = inspect(version);
      if (isSound && reach != null && previous != null) {
        inspect(previous, reach, version);
      }
      if (isSound) {
        reach = reach == null || version.end() >= reach.end() ? version : reach;
        previous = version;
      }
    }
  }

  /** Returns whether the version has a range that holds any time. */
  private boolean inspect(Version version) {
    if (version.hasUnknownFlag() || version.flagDisagrees()) {
      note(version.hasUnknownFlag() ? Issue.UNKNOWN_FLAG : Issue.FLAG_DISAGREES, List.of(version));
    }
    if (version.end() <= version.start()) {
      note(
          version.end() == version.start() ? Issue.EMPTY_RANGE : Issue.INVERTED_RANGE,
          List.of(version));
    }
    return version.end() > version.start();
  }

  /** {@code reach} is the earlier version that ends last. */
  private void inspect(Version previous, Version reach, Version version) {
    boolean hasRanges = dimension.has(SystemColumn.START) && dimension.has(SystemColumn.END);
    long slack = auditor.slack();
    if (hasRanges
        ? version.start() + slack < reach.end()
        : dimension.has(SystemColumn.START) && version.start() == previous.start()) {
      note(Issue.OVERLAP, List.of(hasRanges ? reach : previous, version));
    } else if (hasRanges && version.start() - slack > reach.end()) {
      note(Issue.GAP, List.of(reach, version));
    } else if (comparesValues
        && dimension.keepsHistory()
        && version.low() == previous.low()
        && version.high() == previous.high()) {
      note(Issue.EQUAL_NEIGHBOURS, List.of(previous, version));
    }
  }

  private void note(Issue issue, List<Version> versions) {
    found.add(new Found(issue, versions));
  }

  /** Hands over what it has found, in order, and forgets it. */
  void drainTo(BiConsumer<Issue, List<Version>> action) {
    found.forEach(each -> action.accept(each.issue(), each.versions()));
    found.clear();
  }
}
