/** Arrow IPC files and streams, read in place. */
@NullMarked
package io.tabledelta.connectors.arrow;

import org.jspecify.annotations.NullMarked;
