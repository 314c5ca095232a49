package io.tabledelta.connectors.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replaces some files of one folder, all or none: they are written aside, then moved into place.
 */
public final class Replacement implements AutoCloseable {
  private final Path folder;
  private final Set<Path> inputs;
  private final List<Path> madeFolders = new ArrayList<>();
  private final Set<String> names = new LinkedHashSet<>();
  private final Path aside;

  /** Makes the folder if need be. No file of {@code inputs} may be replaced. */
  public Replacement(Path folder, List<Table> inputs) {
    this(folder, filesOf(inputs));
  }

  public Replacement(Path folder, Set<Path> inputs) {
    this.folder = folder;
    this.inputs = inputs;
    try {
      for (Path parent = folder.toAbsolutePath();
          parent != null && !Files.exists(parent);
          parent = parent.getParent()) {
        madeFolders.add(parent);
      }
      if (Files.exists(folder) && !Files.isDirectory(folder)) {
        throw new TableDeltaException(
            folder + " is a file, and output needs a folder. Name another.");
      }
      this.aside = Files.createTempDirectory(Files.createDirectories(folder), ".tabledelta");
    } catch (IOException e) {
      throw TableDeltaException.writing(folder, e);
    }
  }

  public static Set<Path> filesOf(List<Table> tables) {
    return Set.copyOf(tables.stream().flatMap(table -> table.files().stream()).toList());
  }

  /**
   * Where to write the file that will take this name. If none is written, the old one just goes.
   */
  public Path replace(String name) {
    Path target = folder.resolve(name);
    if (isInput(target)) {
      throw new TableDeltaException(
          target + " is an input, and would be overwritten. Write the output somewhere else.");
    }
    if (Files.isDirectory(target)) {
      throw new TableDeltaException(
          target + " is a folder. Move it, or write the output somewhere else.");
    }
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new TableDeltaException(target + " is a device or a pipe. Name an ordinary file.");
    }
    names.add(name);
    return aside.resolve("new-" + name);
  }

  public boolean isInput(Path file) {
    try {
      for (Path input : inputs) {
        // An input that is not there yet may be a destination that the run creates.
        if ((Files.exists(file) && Files.exists(input))
            ? Files.isSameFile(file, input)
            : file.toAbsolutePath().normalize().equals(input.toAbsolutePath().normalize())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw TableDeltaException.writing(file, e);
    }
  }

  public void commit() {
    Deque<Path[]> done = new ArrayDeque<>();
    try {
      for (String name : names) {
        moveIfThere(folder.resolve(name), aside.resolve("old-" + name), done);
        moveIfThere(aside.resolve("new-" + name), folder.resolve(name), done);
      }
      madeFolders.clear();
    } catch (IOException e) {
      try {
        for (Path[] move : done) {
          Files.move(move[1], move[0], ATOMIC_MOVE);
        }
      } catch (IOException undoing) {
        e.addSuppressed(undoing);
      }
      throw TableDeltaException.writing(folder, e);
    }
  }

  private static void moveIfThere(Path from, Path to, Deque<Path[]> done) throws IOException {
    if (Files.exists(from)) {
      Files.move(from, to, ATOMIC_MOVE);
      done.push(new Path[] {from, to});
    }
  }

  /** Removes what is aside and, without a commit, the folders that were made. */
  @Override
  public void close() {
    try (Stream<Path> files = Files.walk(aside)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException _) {
      // It was removed by an earlier close.
    }
    madeFolders.forEach(made -> made.toFile().delete());
  }
}
