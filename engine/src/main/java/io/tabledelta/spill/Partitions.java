package io.tabledelta.spill;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.TempFiles;
import io.tabledelta.spi.Run;
import java.util.Arrays;
import java.util.List;

/**
 * Rows dealt out to temporary files, by many threads at once, and then read back a file at a time.
 */
public final class Partitions implements AutoCloseable {
  /** Each is an open file and a buffer. Past this, a partition itself overflows the budget. */
  private static final int MAX_COUNT = 128;

  /** How much all the partitions together hold back before they write. */
  private static final int BUFFERED_CELLS = 1 << 20;

  private static final int BUFFERED_BYTES = 16 << 20;

  private final Partition[] partitions;
  private final int rowsPerBatch;
  private final int bytesPerBatch;

  public Partitions(Schema schema, int count, Run run) {
    this.rowsPerBatch = Math.clamp(BUFFERED_CELLS / count / schema.size(), 1, run.batchRows());
    this.bytesPerBatch = BUFFERED_BYTES / count;
    this.partitions = new Partition[count];
    Arrays.setAll(partitions, _ -> new Partition(schema, run));
  }

  /** How many partitions make each a third of the budget, for rows that come in so many batches. */
  public static int countFor(long bytes, int batches, Run run) {
    long count = Math.ceilDiv(bytes, run.allocator().budget() / 3 + 1);
    return Math.clamp(count, 1, Math.min(MAX_COUNT, batches / 4 + 2));
  }

  public int count() {
    return partitions.length;
  }

  /** Copies each row to the partition that {@code targets} gives for it. */
  public void add(Cells[] columns, int[] targets) {
    int size = columns[0].size();
    int[] starts = new int[partitions.length + 1];
    for (int row = 0; row < size; row++) {
      starts[targets[row]]++;
    }
    for (int partition = 1; partition < starts.length; partition++) {
      starts[partition] += starts[partition - 1];
    }
    int[] rows = new int[size];
    for (int row = size - 1; row >= 0; row--) {
      rows[--starts[targets[row]]] = row;
    }
    for (int partition = 0; partition < partitions.length; partition++) {
      partitions[partition].add(columns, rows, starts[partition], starts[partition + 1]);
    }
  }

  /** Ends a partition, and gives its rows. They are valid until it is discarded. */
  public List<StoredBatch> read(int partition) {
    return partitions[partition].read();
  }

  /** Gives a partition's disk space back. */
  public void discard(int partition) {
    partitions[partition].close();
  }

  @Override
  public void close() {
    Arrays.stream(partitions).forEach(Partition::close);
  }

  private final class Partition {
    private final Rows pending;
    private final IpcStream stream;
    private long pendingBytes;

    Partition(Schema schema, Run run) {
      this.pending = Rows.empty(schema, run.allocator());
      this.stream = new IpcStream(schema, () -> TempFiles.open(run.tempDirectory()), run);
    }

    synchronized void add(Cells[] columns, int[] rows, int from, int to) {
      for (int next = from, end; next < to; next = end) {
        end = Math.min(to, next + rowsPerBatch - pending.size());
        for (int column = 0; column < columns.length; column++) {
          pendingBytes += copy(columns[column], rows, next, end, pending.column(column));
        }
        if (pending.size() == rowsPerBatch || pendingBytes >= bytesPerBatch) {
          flush();
        }
      }
    }

    private static long copy(Cells source, int[] rows, int from, int to, Cells into) {
      boolean isWord = source.type().isWord();
      long bytes = 0;
      for (int i = from, copy = into.extend(to - from); i < to; i++, copy++) {
        long word = source.word(rows[i]);
        int length = source.length(rows[i]);
        if (!isWord && length > 0) {
          long address = into.space(length);
          Memory.copy(word, address, length);
          word = address;
          bytes += length;
        }
        into.set(copy, word, length);
      }
      return bytes;
    }

    private void flush() {
      if (pending.size() > 0) {
        stream.write(pending.columns());
        pending.clear();
        pendingBytes = 0;
      }
    }

    List<StoredBatch> read() {
      flush();
      pending.close();
      return stream.finish();
    }

    void close() {
      pending.close();
      stream.close();
    }
  }
}
