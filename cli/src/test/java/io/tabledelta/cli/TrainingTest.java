package io.tabledelta.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingTest {
  @Test
  void everyCommandWorks(@TempDir Path folder) throws IOException {
    StringWriter errors = new StringWriter();

    Training.run(folder, new PrintWriter(errors));

    assertThat(errors.toString()).isEmpty();
    assertThat(folder.resolve("csv/changed-type2.csv")).isNotEmptyFile();
  }
}
