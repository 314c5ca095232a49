/** The rules that turn the streams into edits, and the load that applies them. */
@NullMarked
package io.tabledelta.dimension.load;

import org.jspecify.annotations.NullMarked;
