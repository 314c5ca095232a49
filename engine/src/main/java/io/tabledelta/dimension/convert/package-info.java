/** Brings values into a destination's types, and says why one does not fit. */
@NullMarked
package io.tabledelta.dimension.convert;

import org.jspecify.annotations.NullMarked;
