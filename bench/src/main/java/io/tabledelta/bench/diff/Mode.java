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
  /** tabledelta may use a fifth of the inputs' size. DuckDB is left all it wants. */
  FIFTH_OF_MEMORY
}
