/** How values are laid out in binary columns: what Arrow and Parquet have in common. */
@NullMarked
package io.tabledelta.binary;

import org.jspecify.annotations.NullMarked;
