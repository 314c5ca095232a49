package io.tabledelta.bench.diff;

import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;

/**
 * A diff to time.
 *
 * @param spills whether tabledelta may use only a fifth of the inputs' size; DuckDB has no limit
 */
record Workload(
    String name, Pair pair, Format oldFormat, Format newFormat, Mode mode, boolean spills) {
  static Workload csv(String name, Pair pair) {
    return new Workload(name, pair, Format.CSV, Format.CSV, Mode.COUNTS, false);
  }

  Workload as(Format format) {
    return as(format, format);
  }

  Workload as(Format older, Format newer) {
    return new Workload(name, pair, older, newer, mode, spills);
  }

  Workload with(Mode other) {
    return new Workload(name, pair, oldFormat, newFormat, other, spills);
  }

  Workload withRows(int rows) {
    return new Workload(name, pair.withRows(rows), oldFormat, newFormat, mode, spills);
  }

  Workload spilling() {
    return new Workload(name + "-spilled", pair, oldFormat, newFormat, mode, true);
  }
}
