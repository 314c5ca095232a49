package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.connectors.jdbc.sql.Scan;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.copy.CopyOut;

/** Gathers a binary COPY, of which the server sends each row as a message, into batches. */
final class CopyReader {
  private static final int BATCH_BYTES = 8 << 20;

  /** A row starts with its count of fields. The count that ends the rows starts with this byte. */
  private static final byte END = -1;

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
      if (start < message.length && message[start] != END) {
        int length = message.length - start - Short.BYTES;
        System.arraycopy(message, start + Short.BYTES, room(length), starts[rows], length);
        endRow(length);
      }
    }
    flush();
  }

  private byte[] room(int length) {
    int end = starts[rows] + length;
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, end + Math.min(end, BATCH_BYTES));
    }
    return bytes;
  }

  private void endRow(int length) {
    int end = starts[rows] + length;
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
