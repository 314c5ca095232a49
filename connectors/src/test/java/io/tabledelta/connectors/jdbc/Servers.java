package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Throwaway database servers, each started on first use and gone when this JVM is. */
public final class Servers {
  private static final int NOT_INSTALLED = 3;
  private static final Map<String, Optional<String>> URLS = new HashMap<>();

  /** A server runs for as long as its standard input stays open. */
  private static final List<Process> RUNNING = new ArrayList<>();

  private static int databases;

  private Servers() {}

  /** The URL of a new, empty database on a {@code postgresql} or {@code mariadb} server. */
  public static synchronized String newDatabase(String kind) throws Exception {
    if (!URLS.containsKey(kind)) {
      URLS.put(kind, start(kind));
    }
    requireOrSkip(URLS.get(kind).isPresent(), "the " + kind + " server is not installed");
    String url = URLS.get(kind).orElseThrow();
    String name = "test" + ++databases;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      // A schema is much quicker to make than one of PostgreSQL's databases.
      statement.execute("create schema " + name);
    }
    return kind.equals("mariadb")
        ? url.replace("/tabledelta?", "/" + name + "?")
        : url + "&currentSchema=" + name;
  }

  /** Skips a test that lacks something, except in CI, where that is a failure. */
  static void requireOrSkip(boolean isPresent, String absence) {
    if (!isPresent && System.getenv("CI") != null) {
      throw new AssertionError(absence);
    }
    assumeTrue(isPresent, absence);
  }

  private static Optional<String> start(String kind) throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path script = Path.of(System.getProperty("tabledelta.root"), "bin", "lib", "database-server");
    Process server =
        new ProcessBuilder("sh", script.toString(), kind, Integer.toString(port)).start();
    RUNNING.add(server);
    String url = server.inputReader().readLine();
    if (url == null && server.waitFor() != NOT_INSTALLED) {
      throw new AssertionError(new String(server.getErrorStream().readAllBytes(), UTF_8));
    }
    if (url == null) {
      System.err.println("Skipping the tests on " + kind + ": its server is not installed.");
    }
    return Optional.ofNullable(url);
  }
}
