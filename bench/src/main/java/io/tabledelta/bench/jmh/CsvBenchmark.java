package io.tabledelta.bench.jmh;

import io.tabledelta.TableDelta;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Side;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.spi.Table;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Two CSV files through the API: the whole job, less the JVM's start and warm-up. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class CsvBenchmark extends Timing {
  private Table older;
  private Table newer;

  @Setup
  public void generate(Customers customers) throws IOException {
    older = Tables.open(customers.file(Side.OLD, Format.CSV).toString());
    newer = Tables.open(customers.file(Side.NEW, Format.CSV).toString());
  }

  @Benchmark
  public void tabledelta(Customers customers) {
    customers.verify(TableDelta.diff(older, newer).key("id").run());
  }
}
