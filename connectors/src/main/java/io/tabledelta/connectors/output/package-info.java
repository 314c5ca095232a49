/** The streams and the summary as files. */
@NullMarked
package io.tabledelta.connectors.output;

import org.jspecify.annotations.NullMarked;
