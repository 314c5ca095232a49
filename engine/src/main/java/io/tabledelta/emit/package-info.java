/** Delivering the settled streams to sinks, in input order. */
@NullMarked
package io.tabledelta.emit;

import org.jspecify.annotations.NullMarked;
