/** The lookup of facts in a key map, beside DuckDB's range join. */
@NullMarked
package io.tabledelta.bench.keymap;

import org.jspecify.annotations.NullMarked;
