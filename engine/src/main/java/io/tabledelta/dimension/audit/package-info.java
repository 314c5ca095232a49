/** Looks for faults in a dimension's history. */
@NullMarked
package io.tabledelta.dimension.audit;

import org.jspecify.annotations.NullMarked;
