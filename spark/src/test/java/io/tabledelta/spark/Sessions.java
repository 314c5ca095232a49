package io.tabledelta.spark;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Small sessions with no UI, on loopback. */
final class Sessions {
  static final String LOOPBACK = "127.0.0.1";

  private Sessions() {}

  static SparkSession start(String master, Path scratch) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", LOOPBACK)
        .config("spark.driver.bindAddress", LOOPBACK)
        .config("spark.local.dir", scratch.resolve("local").toString())
        .config("spark.sql.warehouse.dir", scratch.resolve("warehouse").toString())
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.shuffle.io.maxRetries", 0)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.datetime.java8API.enabled", true)
        .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
        .config(SparkDelta.PARTITIONS, 5)
        .getOrCreate();
  }

  /** The rows as sorted texts. */
  static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream()
        .map(row -> text(IntStream.range(0, row.size()).mapToObj(row::get)))
        .sorted()
        .toList();
  }

  static String text(Stream<Object> values) {
    return values
        .map(
            value ->
                value instanceof byte[] bytes
                    ? Arrays.toString(bytes)
                    : value instanceof BigDecimal number
                        ? number.stripTrailingZeros().toPlainString()
                        : String.valueOf(value))
        .collect(Collectors.joining("|"));
  }
}
