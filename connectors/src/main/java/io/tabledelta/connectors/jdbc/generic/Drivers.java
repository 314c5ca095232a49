package io.tabledelta.connectors.jdbc.generic;

import io.tabledelta.error.TableDeltaException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a JDBC driver on the class path, or among the jars of the drivers folder. */
final class Drivers {
  private static final String FOLDER_PROPERTY = "tabledelta.drivers";

  /** A driver's classes stay loaded, so each folder has one loader. */
  private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private Drivers() {}

  static Connection connect(String url) throws SQLException {
    Path folder = Path.of(System.getProperty(FOLDER_PROPERTY, "drivers")).toAbsolutePath();
    try {
      for (Driver driver :
          ServiceLoader.load(Driver.class, LOADERS.computeIfAbsent(folder, Drivers::loader))) {
        if (driver.acceptsURL(url)) {
          return driver.connect(url, new Properties());
        }
      }
    } catch (ServiceConfigurationError e) {
      throw new TableDeltaException(
          "A driver in %s cannot be loaded: %s. Add the jars that it needs, or remove it."
              .formatted(folder, e.getMessage()),
          e);
    }
    throw new TableDeltaException(
        "No JDBC driver takes URLs that start with jdbc:%s. Check the spelling, or put the driver's jar into %s."
            .formatted(url.replaceFirst("(?s)jdbc:(\\w*).*", "$1"), folder));
  }

  private static ClassLoader loader(Path folder) {
    List<URL> jars = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
        for (Path jar : files) {
          jars.add(jar.toUri().toURL());
        }
      } catch (IOException e) {
        throw TableDeltaException.reading(folder, e);
      }
    }
    return new URLClassLoader(jars.toArray(URL[]::new), Drivers.class.getClassLoader());
  }
}
