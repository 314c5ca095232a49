/** The comparison with Spark SQL's own join. */
@NullMarked
package io.tabledelta.spark.bench;

import org.jspecify.annotations.NullMarked;
