package io.tabledelta.connectors.format;

import io.tabledelta.column.Rows;

/** Writes one file. Failures are {@code TableDeltaException}s that name it. */
public interface TableWriter extends AutoCloseable {
  /**
   * Does the work that any thread may do at any time, such as encoding, and returns the step that
   * appends the rows. Steps run one at a time, in order; {@code rows} is valid until its step ends.
   */
  Runnable prepare(Rows rows);

  /** Completes the file. */
  void finish();

  /** Lets go of the file, complete or not. */
  @Override
  void close();
}
