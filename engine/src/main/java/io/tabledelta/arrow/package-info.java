/** Arrow data as a table, and rows as Arrow data. */
@NullMarked
package io.tabledelta.arrow;

import org.jspecify.annotations.NullMarked;
