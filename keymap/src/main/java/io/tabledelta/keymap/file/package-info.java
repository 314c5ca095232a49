/** The stored form of a key map, which docs/key-maps.md specifies. Every release must read it. */
@NullMarked
package io.tabledelta.keymap.file;

import org.jspecify.annotations.NullMarked;
