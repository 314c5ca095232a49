package io.tabledelta.bench.diff;

import static io.tabledelta.bench.data.Format.ARROW;
import static io.tabledelta.bench.data.Format.CSV;
import static io.tabledelta.bench.data.Format.EXCEL;
import static io.tabledelta.bench.data.Format.GZIP;
import static io.tabledelta.bench.data.Format.JSON_LINES;
import static io.tabledelta.bench.data.Format.PARQUET;
import static io.tabledelta.bench.data.Format.ZSTD;
import static io.tabledelta.bench.diff.Workload.csv;

import io.tabledelta.bench.data.Churn;
import io.tabledelta.bench.data.Content;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Shape;
import io.tabledelta.bench.data.Twist;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Every diff that the benchmark times. */
final class Workloads {
  private static final Pair CUSTOMERS = Pair.customers(5_000_000);
  private static final Pair SHUFFLED = CUSTOMERS.with(Twist.SHUFFLED);
  private static final Pair LARGE = usual(Shape.wide(20), 10_000_000).with(Churn.changed(6));
  private static final Pair NARROW = usual(Shape.NARROW, 10_000_000);
  private static final Pair UUID_KEYED = usual(Shape.UUID_KEYED, 5_000_000);
  private static final Pair TEXT_KEYED = usual(Shape.TEXT_KEYED, 5_000_000);
  private static final Pair SHEET = CUSTOMERS.withRows(250_000);

  private static final Pair LEDGER =
      new Pair(Shape.LEDGER, 10_000_000, Churn.changed(6), Twist.SHUFFLED);
  private static final Pair EVENTS =
      new Pair(Shape.EVENTS, 8_000_000, Churn.changed(50), Twist.SHUFFLED);
  private static final Pair NOTES =
      new Pair(Shape.LONG_NOTES, 1_500_000, Churn.USUAL, Twist.SHUFFLED);

  private static final int TYPE_ROWS = 4_000_000;
  private static final List<Content> TYPES =
      List.of(
          Content.UUID,
          Content.WIDE_AMOUNT,
          Content.SCIENTIFIC,
          Content.INSTANT,
          Content.NON_LATIN,
          Content.LIST,
          Content.STRUCT);

  private static final int RANDOM_SHAPES = 8;
  private static final long RANDOM_SIDE_BYTES = 500_000_000;
  private static final int RANDOM_MOST_ROWS = 8_000_000;

  private static final List<Workload> NAMED =
      List.of(
          csv("ledger-csv", LEDGER),
          csv("ledger-parquet", LEDGER).as(PARQUET),
          csv("events-csv", EVENTS),
          csv("events-parquet", EVENTS).as(PARQUET),
          csv("events-csv-out", EVENTS).with(Mode.OUT),
          csv("events-parquet-out", EVENTS).as(PARQUET).with(Mode.OUT),
          csv("notes-csv", NOTES),
          csv("notes-parquet", NOTES).as(PARQUET),
          csv("customers-csv", CUSTOMERS),
          csv("customers-csv-shuffled", SHUFFLED),
          csv("customers-parquet", CUSTOMERS).as(PARQUET),
          csv("customers-parquet-shuffled", SHUFFLED).as(PARQUET),
          csv("large", LARGE),
          csv("large-shuffled", LARGE.with(Twist.SHUFFLED)),
          csv("small", CUSTOMERS.withRows(1000)),
          csv("shape-3-columns", NARROW),
          csv("shape-200-columns", usual(Shape.wide(200), 1_000_000)),
          csv("shape-uuid-key", UUID_KEYED),
          csv("shape-uuid-key-shuffled", UUID_KEYED.with(Twist.SHUFFLED)),
          csv("shape-text-key", TEXT_KEYED),
          csv("shape-text-key-shuffled", TEXT_KEYED.with(Twist.SHUFFLED)),
          csv("shape-no-key", CUSTOMERS).with(Mode.NO_KEY),
          csv("shape-no-key-shuffled", SHUFFLED).with(Mode.NO_KEY),
          csv("shape-0-changed", CUSTOMERS.with(Churn.NONE)),
          csv("shape-50-changed", CUSTOMERS.with(Churn.changed(50))),
          csv("shape-100-changed", CUSTOMERS.with(Churn.ALL_CHANGED)),
          csv("shape-100-changed-shuffled", SHUFFLED.with(Churn.ALL_CHANGED)),
          csv("shape-all-new", CUSTOMERS.with(Churn.ALL_NEW)),
          csv("shape-all-replaced", CUSTOMERS.with(Churn.ALL_REPLACED)),
          csv("shape-quoted-text", usual(Shape.NOTES, 1_000_000)),
          csv("shape-ignored-column", CUSTOMERS.with(Twist.RESTAMPED)),
          csv("shape-respelled", CUSTOMERS.with(Twist.RESPELLED)),
          csv("shape-tolerance", CUSTOMERS.with(Twist.DRIFTED)),
          csv("shape-column-order", CUSTOMERS.with(Twist.REORDERED)),
          csv("shape-out", CUSTOMERS).with(Mode.OUT),
          csv("shape-exact", CUSTOMERS).with(Mode.EXACT),
          csv("shape-exact-shuffled", SHUFFLED).with(Mode.EXACT),
          csv("format-parquet-csv", CUSTOMERS).as(PARQUET, CSV),
          csv("format-parquet-out", CUSTOMERS).as(PARQUET).with(Mode.OUT),
          csv("format-arrow", CUSTOMERS).as(ARROW),
          csv("format-arrow-csv", CUSTOMERS).as(ARROW, CSV),
          csv("format-jsonl", CUSTOMERS).as(JSON_LINES),
          csv("format-jsonl-csv", CUSTOMERS).as(JSON_LINES, CSV),
          csv("format-gzip", CUSTOMERS).as(GZIP),
          csv("format-gzip-csv", CUSTOMERS).as(GZIP, CSV),
          csv("format-zstd", CUSTOMERS).as(ZSTD),
          csv("format-zstd-csv", CUSTOMERS).as(ZSTD, CSV),
          csv("format-xlsx", SHEET).as(EXCEL),
          csv("format-xlsx-csv", SHEET).as(EXCEL, CSV),
          csv("scaling-all-threads", CUSTOMERS),
          csv("scaling-one-thread", CUSTOMERS).with(Mode.ONE_THREAD),
          csv("scaling-large-all-threads", LARGE),
          csv("scaling-large-one-thread", LARGE).with(Mode.ONE_THREAD),
          csv("scaling-1x-rows", SHUFFLED.withRows(2_000_000)),
          csv("scaling-10x-rows", SHUFFLED.withRows(20_000_000)),
          csv("memory-customers", SHUFFLED),
          csv("memory-customers", SHUFFLED).spilling(),
          csv("memory-narrow", NARROW.with(Twist.SHUFFLED)),
          csv("memory-narrow", NARROW.with(Twist.SHUFFLED)).spilling(),
          csv("memory-all-changed", SHUFFLED.with(Churn.ALL_CHANGED)),
          csv("memory-all-changed", SHUFFLED.with(Churn.ALL_CHANGED)).spilling(),
          csv("memory-repeated-key", CUSTOMERS).with(Mode.REPEATED_KEY),
          csv("memory-repeated-key", CUSTOMERS).with(Mode.REPEATED_KEY).spilling());

  /** The workloads that mean something only against another one. */
  static final Map<String, String> BASELINES =
      new TreeMap<>(
          Map.of(
              "scaling-one-thread", "scaling-all-threads",
              "scaling-large-one-thread", "scaling-large-all-threads",
              "memory-customers-spilled", "memory-customers",
              "memory-narrow-spilled", "memory-narrow",
              "memory-all-changed-spilled", "memory-all-changed",
              "memory-repeated-key-spilled", "memory-repeated-key",
              "scaling-10x-rows", "scaling-1x-rows"));

  private Workloads() {}

  /** The named workloads, and then shapes that are drawn from a seed. */
  static List<Workload> all(long seed) {
    List<Workload> all = new ArrayList<>(NAMED);
    for (Content content : TYPES) {
      String name = "type-" + content.name().toLowerCase(Locale.ROOT).replace('_', '-');
      for (int changed : new int[] {10, 90}) {
        Pair pair =
            new Pair(
                Shape.ofOnly(name, content), TYPE_ROWS, Churn.changed(changed), Twist.SHUFFLED);
        all.add(csv(name + "-" + changed + "-csv", pair));
        all.add(csv(name + "-" + changed + "-parquet", pair).as(PARQUET));
      }
    }
    Random random = new Random(seed);
    for (int number = 1; number <= RANDOM_SHAPES; number++) {
      Shape shape = Shape.random("random" + seed + "-" + number, random);
      Pair pair =
          new Pair(
              shape,
              (int) Math.min(RANDOM_SIDE_BYTES / shape.rowBytes(), RANDOM_MOST_ROWS) / 1000 * 1000,
              Churn.changed(List.of(0, 1, 5, 20, 50, 98).get(random.nextInt(6))),
              random.nextInt(3) == 0 ? Twist.NONE : Twist.SHUFFLED);
      all.add(csv("random-csv-" + number, pair));
      all.add(csv("random-parquet-" + number, pair).as(PARQUET));
    }
    return all;
  }

  private static Pair usual(Shape shape, int rows) {
    return new Pair(shape, rows, Churn.USUAL, Twist.NONE);
  }
}
