package io.tabledelta.value;

import io.tabledelta.error.TableDeltaException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A text column of one table, which is read as values.
 *
 * @param profiles profiles the whole column: dear, so asked only when an answer depends on it, but
 *     remembered
 */
public record TextColumn(
    String table, String name, Notation notation, Function<@Nullable Reading, Profile> profiles) {

  /** The profile of a column that may be of any kind. */
  public Profile profile() {
    return profiles.apply(null);
  }

  /** The profile of the cells that are of one kind, whatever the others hold. */
  public Profile profile(Reading kind) {
    return profiles.apply(kind);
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
