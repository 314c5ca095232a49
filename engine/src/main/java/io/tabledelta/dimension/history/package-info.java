/** Reads and writes history columns, and folds a table to each key's latest version. */
@NullMarked
package io.tabledelta.dimension.history;

import org.jspecify.annotations.NullMarked;
