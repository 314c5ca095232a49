package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Schema;
import io.tabledelta.error.CancelledException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans a relation, over several connections where they can be made to see the same rows. */
final class RelationReader implements TableReader {
  private static final int MOST_CONNECTIONS = 8;

  private final DatabaseTable table;
  private final Dialect dialect;
  private final Relation relation;
  private final Run run;
  private final Runnable onClose;
  private final List<String> ranges;
  private final long estimatedRows;
  private final int connections;
  private final List<Dialect> siblings = new ArrayList<>();
  private final Deque<Dialect> idle = new ArrayDeque<>();
  private int running;
  private boolean isScanning;

  RelationReader(DatabaseTable table, Dialect dialect, Relation relation, Run run, Runnable onClose)
      throws SQLException {
    this(
        table,
        dialect,
        relation,
        run,
        onClose,
        dialect.ranges(relation),
        dialect.estimateRows(relation),
        Math.min(run.workers().threads(), MOST_CONNECTIONS));
  }

  /** Reads, on the one connection, the rows that meet any of {@code filters}. None meets two. */
  RelationReader(
      DatabaseTable table, Dialect dialect, Relation relation, Run run, List<String> filters) {
    this(table, dialect, relation, run, () -> {}, filters, -1, 1);
  }

  private RelationReader(
      DatabaseTable table,
      Dialect dialect,
      Relation relation,
      Run run,
      Runnable onClose,
      List<String> ranges,
      long estimatedRows,
      int connections) {
    this.connections = Math.min(connections, ranges.size());
    this.table = table;
    this.dialect = dialect;
    this.relation = relation;
    this.run = run;
    this.onClose = onClose;
    this.ranges = ranges;
    this.estimatedRows = estimatedRows;
    idle.add(dialect);
  }

  @Override
  public Schema schema() {
    return relation.schema();
  }

  @Override
  public List<Split> splits(int[] columns) {
    int[] wanted = IntStream.of(columns).distinct().sorted().toArray();
    AtomicInteger unread = new AtomicInteger(ranges.size());
    return ranges.stream()
        .<Split>map(
            range ->
                batches ->
                    ReadAhead.run(
                        found -> table.perform("read", () -> scan(wanted, range, found, unread)),
                        batches))
        .toList();
  }

  private void scan(int[] columns, String range, Consumer<Batch> batches, AtomicInteger unread)
      throws SQLException {
    Dialect connection = take();
    try {
      connection.scan(new Scan(relation, columns, range, run, batches));
      unread.decrementAndGet();
    } finally {
      give(connection, unread);
    }
  }

  private synchronized Dialect take() throws SQLException {
    if (!isScanning) {
      dialect.scanning(true);
      isScanning = true;
      siblings.addAll(connections > 1 ? dialect.siblings(relation, connections - 1) : List.of());
      idle.addAll(siblings);
    }
    try {
      while (idle.isEmpty()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
    running++;
    return idle.pop();
  }

  private synchronized void give(Dialect connection, AtomicInteger unread) throws SQLException {
    idle.push(connection);
    notifyAll();
    if (--running == 0 && unread.get() <= 0) {
      release();
      dialect.scanning(false);
    }
  }

  private synchronized void release() {
    siblings.forEach(Dialect::close);
    siblings.clear();
    idle.clear();
    idle.add(dialect);
    isScanning = false;
  }

  @Override
  public @Nullable Object rawLayout() {
    return dialect.rawLayout();
  }

  @Override
  public boolean isRemote() {
    return dialect.isRemote();
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public void close() {
    release();
    onClose.run();
  }
}
