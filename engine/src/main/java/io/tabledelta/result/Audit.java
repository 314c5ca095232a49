package io.tabledelta.result;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * The outcome of a check.
 *
 * @param findings one for each issue that the table has
 */
public record Audit(
    String table, long rows, long keys, List<Finding> findings, List<String> warnings, Instant time)
    implements Serializable {
  /** What a check looks for. */
  public enum Issue {
    SEVERAL_CURRENT("severalCurrent", "Keys with several current rows"),
    EMPTY_RANGE("emptyRanges", "Empty ranges"),
    INVERTED_RANGE("invertedRanges", "Inverted ranges"),
    OVERLAP("overlaps", "Overlapping ranges"),
    FLAG_DISAGREES("flagsDisagreeing", "Flags that disagree with their dates"),
    UNKNOWN_FLAG("unknownFlags", "Flags that are neither yes nor no"),
    GAP("gaps", "Gaps between versions"),
    EQUAL_NEIGHBOURS("equalNeighbours", "Neighbouring versions that are equal");

    private final String jsonName;
    private final String title;

    Issue(String jsonName, String title) {
      this.jsonName = jsonName;
      this.title = title;
    }

    public String jsonName() {
      return jsonName;
    }

    public String title() {
      return title;
    }

    /** Whether it makes a table unsound. The others may be just what happened. */
    public boolean isFault() {
      return this != GAP && this != EQUAL_NEIGHBOURS;
    }
  }

  /** How often an issue occurs, and its first few places. */
  public record Finding(Issue issue, long count, List<String> examples) implements Serializable {}

  public long count(Issue issue) {
    return findings.stream()
        .filter(finding -> finding.issue() == issue)
        .mapToLong(Finding::count)
        .sum();
  }

  public boolean isSound() {
    return findings.stream().noneMatch(finding -> finding.issue().isFault());
  }
}
