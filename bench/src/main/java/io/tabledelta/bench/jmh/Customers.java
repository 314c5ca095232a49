package io.tabledelta.bench.jmh;

import io.tabledelta.bench.data.Counts;
import io.tabledelta.bench.data.DataFolder;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Side;
import io.tabledelta.bench.data.Twist;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The "customers" pair, and the answer that every timed comparison of it must give. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Customers {
  @Param("5000000")
  public int rows;

  @Param({"false", "true"})
  public boolean shuffled;

  Pair pair;
  Counts counts;

  @Setup
  public void count() {
    pair = Pair.customers(rows).with(shuffled ? Twist.SHUFFLED : Twist.NONE);
    counts = pair.counts();
  }

  Path file(Side side, Format format) throws IOException {
    return DataFolder.standard().file(pair, side, format);
  }

  void verify(Summary summary) {
    List<Long> expected =
        List.of(counts.added(), counts.changed(), counts.deleted(), counts.unchanged());
    List<Long> found =
        List.of(
            summary.count(ChangeKind.NEW),
            summary.count(ChangeKind.CHANGED_TYPE1),
            summary.count(ChangeKind.DELETED),
            summary.count(ChangeKind.UNCHANGED));
    if (!found.equals(expected)) {
      throw new IllegalStateException("The counts should be " + expected + ", but are " + found);
    }
  }
}
