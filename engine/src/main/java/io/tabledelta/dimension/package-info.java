/** What a dimension is asked to keep, and which of a table's columns keep it. */
@NullMarked
package io.tabledelta.dimension;

import org.jspecify.annotations.NullMarked;
