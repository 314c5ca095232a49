package io.tabledelta.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.stream.Stream;

/** Copies of the project in which nothing has been built, as after a clone. */
final class Checkout {
  static final Path ROOT = Path.of(System.getProperty("tabledelta.root"));

  private static final Set<String> NOT_CLONED = Set.of(".git", ".build-lock", "target", "drivers");

  private Checkout() {}

  static Path copyTo(Path folder) throws IOException {
    copy(ROOT, folder);
    return folder;
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
    if (Files.isDirectory(from)) {
      try (Stream<Path> children = Files.list(from)) {
        for (Path child : children.toList()) {
          if (!NOT_CLONED.contains(child.getFileName().toString())) {
            copy(child, to.resolve(child.getFileName()));
          }
        }
      }
    }
  }
}
