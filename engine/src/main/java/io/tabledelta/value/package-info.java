/** Single values: their meaning across types, and the one conversion from text. */
@NullMarked
package io.tabledelta.value;

import org.jspecify.annotations.NullMarked;
