package io.tabledelta.bench.diff;

/** What a workload asks for besides the counts of a diff by key. */
enum Mode {
  COUNTS,
  /** Whole rows are compared as multisets. */
  NO_KEY,
  /** No fingerprints. DuckDB's join is always exact. */
  EXACT,
  /** The streams and the changed cells are written to files. */
  OUT,
  ONE_THREAD,
  /** The key is a flag, so that each of its values is repeated in a large part of the rows. */
  REPEATED_KEY
}
