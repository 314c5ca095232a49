/** The engine on each partition of a Spark job. */
@NullMarked
package io.tabledelta.spark;

import org.jspecify.annotations.NullMarked;
