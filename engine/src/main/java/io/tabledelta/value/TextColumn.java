package io.tabledelta.value;

import io.tabledelta.error.TableDeltaException;
import org.jspecify.annotations.Nullable;

/** A text column of one table, which is read as values. */
public record TextColumn(String table, String name, Notation notation, Profiler profiles) {

  /**
   * Profiles the whole column: dear, so asked only when an answer depends on it, but remembered.
   */
  @FunctionalInterface
  public interface Profiler {
    /** The profile as one kind of value, or as any if {@code kind} is null. */
    Profile of(@Nullable Reading kind);

    /** Says that it will be asked for, so that it can share a scan with other columns. */
    default void expect() {}
  }

  /** The profile of a column that may be of any kind. */
  public Profile profile() {
    return profiles.of(null);
  }

  /** The profile of the cells that are of one kind, whatever the others hold. */
  public Profile profile(Reading kind) {
    return profiles.of(kind);
  }

  /** Whether the column's numbers may be versions, so that 1.10 is not 1.1. */
  public boolean mayHoldVersions() {
    return profile().zerosMayMatter() && !(notation.isLoaded() && profile().isPadded());
  }

  /** The error for a cell that reads two ways where the answer depends on which. */
  public TableDeltaException ambiguous(String cell, Reading kind) {
    String remedy =
        kind.isNumber()
            ? "whether a point or a comma marks decimals. Say which with --decimal . or --decimal ,"
            : "whether the day or the month comes first. Say which with --date-format dmy or mdy";
    return new TableDeltaException(
            ("%s, column \"%s\": %s can be read in two ways, and the column does not show %s"
                    + " (for one side only, as --old-… or --new-…).")
                .formatted(table, name, cell, remedy))
        .quoting(cell, "a value");
  }
}
