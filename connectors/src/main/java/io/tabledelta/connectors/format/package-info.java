/** What every file format shares: read options, the writer's contract, finding a header. */
@NullMarked
package io.tabledelta.connectors.format;

import org.jspecify.annotations.NullMarked;
