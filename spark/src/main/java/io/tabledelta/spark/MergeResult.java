package io.tabledelta.spark;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A merge that has passed every check. Nothing is written until the caller writes it.
 *
 * @param table the dimension's new state, computed from the old: write it to another place
 */
public record MergeResult(Dataset<Row> table, Streams streams) {}
