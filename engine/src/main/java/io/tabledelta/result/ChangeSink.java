package io.tabledelta.result;

import io.tabledelta.column.Rows;
import io.tabledelta.spi.Run;
import java.util.EnumSet;
import java.util.Set;

/**
 * Receives the streams, one after another and each in input order. It sees no row until the run is
 * known to have no duplicate key, bad row or other fault that would stop it.
 */
@FunctionalInterface
public interface ChangeSink {
  /** Takes the next rows. Calls never overlap, but come from different threads. */
  void accept(Changes changes);

  /** The streams that this sink wants. Asked after {@link #begin}. */
  default Set<ChangeKind> kinds() {
    return EnumSet.allOf(ChangeKind.class);
  }

  /** Whether the sink reads any column besides the plan's pairs. If none does, none is scanned. */
  default boolean needsWholeRows() {
    return true;
  }

  /** Whether it reads whole Unchanged rows. If no sink does, a run need not keep them in memory. */
  default boolean needsUnchangedRows() {
    return needsWholeRows();
  }

  /** Tells the counts ahead of {@link #begin}, so that a sink can tell when it has seen enough. */
  default void expect(Summary counts) {}

  /** Called once, before any rows. */
  default void begin(Layout layout, Run run) {}

  /** Does the part of {@link #accept} that may run in parallel, and returns the rest. */
  default Runnable prepare(Changes changes) {
    return () -> accept(changes);
  }

  /**
   * Under {@code --late splice}, takes the next ranges that have passed from one version to
   * another: the key, then {@code old_sk}, {@code new_sk}, {@code valid_from} and {@code valid_to}.
   * It is called after the streams, first with no rows, and only if some sink needs whole rows.
   */
  default void spliced(Rows ranges) {}

  /** Called after the last rows, while a failure can still undo a load. */
  default void end() {}

  /** The run has succeeded: make its results visible. */
  default void commit(Summary summary) {}

  /** The run has failed: leave nothing behind. */
  default void abort() {}
}
