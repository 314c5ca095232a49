package io.tabledelta.spark;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * One side of a job.
 *
 * @param name how messages and the summary call it
 */
public record SparkTable(String name, Dataset<Row> rows) {}
