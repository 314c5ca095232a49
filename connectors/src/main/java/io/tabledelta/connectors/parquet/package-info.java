/** Parquet files, read at the level of pages and dictionaries. */
@NullMarked
package io.tabledelta.connectors.parquet;

import org.jspecify.annotations.NullMarked;
