/** Loads and diffs on real databases, beside hand-written SQL in each one's own client. */
@NullMarked
package io.tabledelta.bench.database;

import org.jspecify.annotations.NullMarked;
