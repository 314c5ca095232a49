/** Reads a dimension into entries, and matches facts to them, by the engine's rules. */
@NullMarked
package io.tabledelta.keymap.match;

import org.jspecify.annotations.NullMarked;
