/** The benchmark command. */
@NullMarked
package io.tabledelta.bench;

import org.jspecify.annotations.NullMarked;
