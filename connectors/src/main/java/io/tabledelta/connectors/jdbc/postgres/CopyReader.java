package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.connectors.jdbc.sql.Scan;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/** Gathers a binary COPY, of which the server sends each row as a message, into batches. */
final class CopyReader {
  private static final int BATCH_BYTES = 8 << 20;
  private static final char COPY_DATA = 'd';

  /** A row starts with its count of fields, and this count ends the rows. */
  private static final short END = -1;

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

  /** The stream under a connection, for which the driver has no getter. */
  static PGStream stream(Connection connection) throws SQLException {
    try {
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      stream.setAccessible(true);
      return (PGStream) stream.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
    } catch (ReflectiveOperationException e) {
      throw new SQLException("this version of the driver is not supported. Use one of 42.7", e);
    }
  }

  /**
   * For each message the driver takes a lock and makes an array, which costs more than all else
   * that is done with a row. So runs of rows are taken from under it, and it gets the other
   * messages: the header, notices, errors and the end.
   */
  void read(CopyOut copy, PGStream stream) throws SQLException {
    int start = BinaryFormat.HEADER.length;
    try {
      for (byte[] message; (message = copy.readFromCopy()) != null; start = 0) {
        if (start < message.length && ByteBuffer.wrap(message).getShort(start) != END) {
          int length = message.length - start - Short.BYTES;
          System.arraycopy(message, start + Short.BYTES, room(length), starts[rows], length);
          endRow(length);
        }
        while (stream.peekChar() == COPY_DATA) {
          receive(stream);
        }
      }
    } catch (IOException e) {
      throw new SQLException("the connection was lost", "08006", e);
    }
    flush();
  }

  private void receive(PGStream stream) throws IOException {
    stream.receiveChar();
    int length = stream.receiveInteger4() - Integer.BYTES - Short.BYTES;
    if ((short) stream.receiveInteger2() != END) {
      stream.receive(room(length), starts[rows], length);
      endRow(length);
    }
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
