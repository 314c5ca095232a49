/** Matching rows by key, comparing the pairs, and settling each row's stream. */
@NullMarked
package io.tabledelta.match;

import org.jspecify.annotations.NullMarked;
