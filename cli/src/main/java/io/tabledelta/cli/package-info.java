/** The tabledelta command. It reads options and prints results; no rule lives here. */
@NullMarked
package io.tabledelta.cli;

import org.jspecify.annotations.NullMarked;
