/** Stops a load that would take another spelling for another value or key. */
@NullMarked
package io.tabledelta.dimension.spelling;

import org.jspecify.annotations.NullMarked;
