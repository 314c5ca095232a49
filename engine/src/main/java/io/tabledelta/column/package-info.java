/** Schemas, and the working form of rows that every kernel reads and writes. */
@NullMarked
package io.tabledelta.column;

import org.jspecify.annotations.NullMarked;
