package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Workers;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Rows as the bytes of a bulk-load format, encoded as a driver asks for them. A failure ends the
 * stream and is thrown afterwards, so that no driver is left in the middle of its protocol.
 */
public abstract class EncodedRows extends InputStream {
  private final Iterator<Rows> source;
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 16).flip();
  private @Nullable Rows rows;
  private int row;
  private boolean isStarted;
  private boolean isFinished;
  private @Nullable Throwable failure;

  protected EncodedRows(Iterable<Rows> source) {
    this.source = source.iterator();
  }

  /** Writes what comes before the first row. */
  protected void start() {}

  protected abstract void encode(Rows rows, int row);

  /** The big-endian buffer to write to, with room for this many more bytes. */
  protected final ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer =
          ByteBuffer.allocate(Math.addExact(buffer.capacity(), Math.max(bytes, 1 << 16)))
              .put(buffer.flip());
    }
    return buffer;
  }

  /** Writes a cell's bytes as they are. */
  protected final void put(Cells cells, int row) {
    int length = cells.length(row);
    ByteBuffer to = room(length);
    Memory.copy(cells.address(row), to.array(), to.arrayOffset() + to.position(), length);
    to.position(to.position() + length);
  }

  @Override
  public final int read(byte[] into, int offset, int length) {
    if (!buffer.hasRemaining()) {
      buffer.clear();
      try {
        fill();
      } catch (RuntimeException | Error e) {
        failure = e;
        isFinished = true;
        buffer.clear();
      }
      buffer.flip();
    }
    int count = Math.min(length, buffer.remaining());
    buffer.get(into, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  private void fill() {
    Workers.checkCancelled();
    if (!isStarted) {
      isStarted = true;
      start();
    }
    while (!isFinished && buffer.position() < 1 << 15) {
      if (rows != null && row < rows.size()) {
        encode(rows, row++);
      } else if (source.hasNext()) {
        rows = source.next();
        row = 0;
      } else {
        isFinished = true;
      }
    }
  }

  @Override
  public final int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  /** Throws whatever ended the stream early. */
  public final void requireComplete() {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
