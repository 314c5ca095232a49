package io.tabledelta.bench.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;

/** A throwaway database server on loopback, which runs until it is closed or this process ends. */
final class Server implements AutoCloseable {
  private final Process process;
  private final int port;
  private final String url;

  /** Starts {@code postgresql} or {@code mariadb}. */
  Server(String kind) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path script =
        Path.of(System.getProperty("tabledelta.root", "."), "bin", "lib", "database-server");
    process =
        new ProcessBuilder("sh", script.toString(), kind, Integer.toString(port))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = process.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IOException(
          "The " + kind + " server did not start. Install Debian's postgresql and mariadb-server.");
    }
    url = line;
  }

  String url() {
    return url;
  }

  int port() {
    return port;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
