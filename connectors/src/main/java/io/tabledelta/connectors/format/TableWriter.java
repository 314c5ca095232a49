package io.tabledelta.connectors.format;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;

/** Writes one file. Failures are {@code TableDeltaException}s that name it. */
public interface TableWriter extends AutoCloseable {
  /**
   * Does the work that any thread may do at any time, such as encoding, and returns the step that
   * appends the rows. Steps run one at a time, in order; {@code rows} is valid until its step ends.
   */
  Runnable prepare(Rows rows);

  /**
   * As {@link #prepare(Rows)}, for a writer that a {@link Rewritable} started.
   *
   * @param originals for each row, its text in the old file; NULL if it is new or changed
   */
  default Runnable prepare(Rows rows, Cells originals) {
    return prepare(rows);
  }

  /** Completes the file. */
  void finish();

  /** Lets go of the file, complete or not. */
  @Override
  void close();
}
