package io.tabledelta.bench.diff;

import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;

/** A diff to time. */
record Workload(String name, Pair pair, Format oldFormat, Format newFormat, Mode mode) {
  static Workload csv(String name, Pair pair) {
    return new Workload(name, pair, Format.CSV, Format.CSV, Mode.COUNTS);
  }

  Workload as(Format format) {
    return as(format, format);
  }

  Workload as(Format older, Format newer) {
    return new Workload(name, pair, older, newer, mode);
  }

  Workload with(Mode other) {
    return new Workload(name, pair, oldFormat, newFormat, other);
  }

  Workload withRows(int rows) {
    return new Workload(name, pair.withRows(rows), oldFormat, newFormat, mode);
  }
}
