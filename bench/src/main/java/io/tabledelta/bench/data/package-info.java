/** Seeded pairs of tables whose differences are known, cached as files. */
@NullMarked
package io.tabledelta.bench.data;

import org.jspecify.annotations.NullMarked;
