/** SQLite, where a type belongs to each value and a column's is only a promise. */
@NullMarked
package io.tabledelta.connectors.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
