/** Loads a file of any format, by writing it anew. */
@NullMarked
package io.tabledelta.connectors.destination;

import org.jspecify.annotations.NullMarked;
