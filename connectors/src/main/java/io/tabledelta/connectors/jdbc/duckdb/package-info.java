/** DuckDB, by Arrow in both directions. */
@NullMarked
package io.tabledelta.connectors.jdbc.duckdb;

import org.jspecify.annotations.NullMarked;
