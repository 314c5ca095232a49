/** Reading one side of a comparison: its batches, and the profiles of its text. */
@NullMarked
package io.tabledelta.scan;

import org.jspecify.annotations.NullMarked;
