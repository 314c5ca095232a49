package io.tabledelta.connectors.jdbc.postgres;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sockets that take a long answer in large pieces. The server sends 8 KB at a time, and to wake a
 * reader for each costs both of them more than the bytes do. Public for the driver to make.
 */
public final class GatheringSockets extends SocketFactory {
  private static final int SERVER_PIECE = 8 << 10;
  private static final int LARGE_PIECE = 128 << 10;
  private static final long PAUSE_NANOS = 1_000_000;

  @Override
  public Socket createSocket() {
    return new Socket() {
      private @Nullable InputStream input;

      @Override
      public synchronized InputStream getInputStream() throws IOException {
        if (input == null) {
          input = new BufferedInputStream(new Pausing(super.getInputStream()), LARGE_PIECE);
        }
        return input;
      }
    };
  }

  /** Having caught up with a server that is still sending, lets it get ahead again. */
  private static final class Pausing extends FilterInputStream {
    private int lastCount;

    Pausing(InputStream input) {
      super(input);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (lastCount >= SERVER_PIECE && lastCount < LARGE_PIECE / 4) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      lastCount = in.read(into, offset, length);
      return lastCount;
    }
  }

  // The driver connects its sockets itself.

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }
}
