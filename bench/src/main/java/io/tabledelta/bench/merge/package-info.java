/** Whole-process benchmarks of loading a dimension in SQLite. */
@NullMarked
package io.tabledelta.bench.merge;

import org.jspecify.annotations.NullMarked;
