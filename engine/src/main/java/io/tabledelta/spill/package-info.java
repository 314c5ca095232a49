/** Partitions on disk, for what does not fit in memory. */
@NullMarked
package io.tabledelta.spill;

import org.jspecify.annotations.NullMarked;
