package io.tabledelta.connectors.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The folder that a run works in, and all that the run may have left behind. */
public class Site {
  private final Path folder;

  public Site(Path folder) {
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  /** What each file and folder holds, times aside. */
  Map<String, String> contents() throws IOException, SQLException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        contents.put(folder.relativize(file).toString(), content(file));
      }
    }
    return contents;
  }

  protected String content(Path file) throws IOException, SQLException {
    if (Files.isDirectory(file)) {
      return "a folder";
    }
    if (file.toString().endsWith(".db")) {
      return rows(file).toString();
    }
    if (file.endsWith("report.xlsx")) {
      try (ZipFile book = new ZipFile(file.toFile())) {
        return book.size() + " parts";
      }
    }
    return Files.readString(file, ISO_8859_1)
        .replaceAll("(?s)<html.*</html>", "a whole page")
        .replaceAll("20\\d\\d-\\d\\d-\\d\\d.[\\d:.]{5,}", "");
  }

  /** Fails at once if anybody still has a lock. */
  private static List<String> rows(Path database) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.execute("pragma busy_timeout = 0");
      statement.execute("begin exclusive");
      List<String> rows = new ArrayList<>();
      for (String table :
          values(statement, "select name from sqlite_schema where type = 'table'")) {
        rows.add(table + values(statement, "select * from " + table));
      }
      return rows;
    }
  }

  private static List<String> values(Statement statement, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          values.add(result.getString(column));
        }
      }
    }
    return values;
  }

  /** The threads of any run, and, on Linux, this folder's files that are open or mapped. */
  List<String> heldResources() throws IOException {
    List<String> held = new ArrayList<>();
    Thread[] threads = new Thread[Thread.activeCount() + 1];
    for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
      if (thread.getName().equals("tabledelta") && !ends(thread)) {
        held.add(thread.toString());
      }
    }
    Path process = Path.of("/proc/self");
    if (Files.isDirectory(process)) {
      Stream.concat(
              Stream.of(process.resolve("fd").toFile().list())
                  .map(number -> target(process.resolve("fd/" + number))),
              Files.readAllLines(process.resolve("maps")).stream())
          .filter(resource -> resource.contains(folder.toString()))
          .forEach(held::add);
    }
    return held;
  }

  /** A thread that has done its last work may take a moment to die. */
  private static boolean ends(Thread thread) {
    try {
      return thread.join(Duration.ofSeconds(5));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static String target(Path descriptor) {
    try {
      return "open: " + Files.readSymbolicLink(descriptor);
    } catch (IOException _) {
      return "closed meanwhile";
    }
  }
}
