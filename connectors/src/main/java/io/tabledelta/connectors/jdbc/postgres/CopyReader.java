package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.connectors.jdbc.sql.Scan;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.copy.CopyOut;

/** Gathers a binary COPY, of which the server sends each row as a message, into batches. */
final class CopyReader {
  private static final int BATCH_BYTES = 8 << 20;

  private final Scan scan;
  private final CopyDecoder decoder;
  private final int[] starts;
  private byte[] bytes = new byte[1 << 16];
  private int rows;

  CopyReader(Scan scan) {
    this.scan = scan;
    this.decoder = new CopyDecoder(scan);
    this.starts = new int[scan.run().batchRows() + 1];
  }

  void read(CopyOut copy) throws SQLException {
    int start = BinaryFormat.HEADER.length;
    for (byte[] message; (message = copy.readFromCopy()) != null; start = 0) {
      // A row starts with its count of fields, and the end of the rows is a count of -1.
      if (start < message.length && message[start] >= 0) {
        add(message, start + Short.BYTES);
      }
    }
    flush();
  }

  private void add(byte[] message, int from) {
    int end = starts[rows] + message.length - from;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + Math.min(end, BATCH_BYTES));
    }
    System.arraycopy(message, from, bytes, starts[rows], message.length - from);
    starts[++rows] = end;
    if (rows == starts.length - 1 || end >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    if (rows > 0) {
      scan.batches().accept(new CopyBatch(bytes, starts, rows, scan, decoder));
      rows = 0;
    }
  }
}
