/** Key maps: a dimension's surrogate keys in one shared file, and the lookup of facts in it. */
@NullMarked
package io.tabledelta.keymap;

import org.jspecify.annotations.NullMarked;
