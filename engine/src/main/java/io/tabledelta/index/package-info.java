/** Hashing rows, and finding them by hash. Nothing here knows a type. */
@NullMarked
package io.tabledelta.index;

import org.jspecify.annotations.NullMarked;
