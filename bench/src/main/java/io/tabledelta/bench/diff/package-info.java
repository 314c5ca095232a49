/** The diff workloads, and DuckDB's way of doing each. */
@NullMarked
package io.tabledelta.bench.diff;

import org.jspecify.annotations.NullMarked;
