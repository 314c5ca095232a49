package io.tabledelta.bench.jmh;

import io.tabledelta.TableDelta;
import io.tabledelta.arrow.ArrowTables;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Side;
import io.tabledelta.bench.diff.DuckDbJoin;
import io.tabledelta.bench.harness.Expected;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Comparison alone: Arrow batches through the API, beside DuckDB on tables it has loaded. */
public class InMemoryBenchmark extends Timing {
  @Benchmark
  public void tabledelta(Customers customers, Batches batches) {
    customers.verify(
        TableDelta.diff(ArrowTables.of(batches.older), ArrowTables.of(batches.newer))
            .key("id")
            .run());
  }

  @Benchmark
  public void duckDb(Customers customers, Database database) throws IOException, SQLException {
    String query = new DuckDbJoin(customers.pair, "old_rows", "new_rows").counts();
    try (Statement statement = database.connection.createStatement();
        ResultSet answer = statement.executeQuery(query)) {
      answer.next();
      Expected.of(customers.counts).verify(answer.getString(1));
    }
  }

  /** Both tables as Arrow batches. */
  @State(Scope.Benchmark)
  public static class Batches {
    private final BufferAllocator allocator = new RootAllocator();
    private final List<VectorSchemaRoot> older = new ArrayList<>();
    private final List<VectorSchemaRoot> newer = new ArrayList<>();

    @Setup
    public void load(Customers customers) throws IOException {
      read(customers.file(Side.OLD, Format.ARROW), older);
      read(customers.file(Side.NEW, Format.ARROW), newer);
    }

    @TearDown
    public void free() {
      older.forEach(VectorSchemaRoot::close);
      newer.forEach(VectorSchemaRoot::close);
      allocator.close();
    }

    private void read(Path file, List<VectorSchemaRoot> batches) throws IOException {
      try (ArrowFileReader reader = new ArrowFileReader(FileChannel.open(file), allocator)) {
        while (reader.loadNextBatch()) {
          batches.add(reader.getVectorSchemaRoot().slice(0));
        }
      }
    }
  }

  /** Both tables in an in-memory DuckDB. */
  @State(Scope.Benchmark)
  @SuppressWarnings("NullAway.Init")
  public static class Database {
    private Connection connection;

    @Setup
    public void load(Customers customers) throws IOException, SQLException {
      connection = DriverManager.getConnection("jdbc:duckdb:");
      try (Statement statement = connection.createStatement()) {
        for (Side side : Side.values()) {
          String file = Format.literal(customers.file(side, Format.PARQUET));
          statement.execute("create table %s_rows as from %s".formatted(side, file));
        }
        statement.execute("set preserve_insertion_order = false");
      }
    }

    @TearDown
    public void close() throws SQLException {
      connection.close();
    }
  }
}
