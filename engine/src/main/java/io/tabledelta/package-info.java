/** The Java API. Start at {@link io.tabledelta.TableDelta}. */
@NullMarked
package io.tabledelta;

import org.jspecify.annotations.NullMarked;
