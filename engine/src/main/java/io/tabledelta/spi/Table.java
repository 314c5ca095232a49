package io.tabledelta.spi;

import java.nio.file.Path;
import java.util.List;

/** Where rows can be read. A table holds no resources: each run opens and closes its own reader. */
public interface Table {
  /** How messages and reports call the table. Never holds a password. */
  String name();

  TableReader open(Run run);

  /** The local files that hold the table, which no output may overwrite. */
  default List<Path> files() {
    return List.of();
  }
}
