/** The keymap and lookup commands. */
@NullMarked
package io.tabledelta.keymap.command;

import org.jspecify.annotations.NullMarked;
