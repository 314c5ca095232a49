package io.tabledelta.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public data sets with known answers, which are kept beside the checkout and not in it. */
public final class SharedData {
  private SharedData() {}

  /** A data set's folder. Without it the test is skipped or, in CI, fails. */
  public static Path folder(String name) {
    Path folder =
        Path.of(System.getProperty("tabledelta.root")).resolveSibling("shared/data/" + name);
    assumeTrue(Files.isDirectory(folder) || System.getenv("CI") != null, folder + " is absent");
    assertThat(folder).isDirectory();
    return folder;
  }
}
