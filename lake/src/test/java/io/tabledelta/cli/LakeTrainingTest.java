package io.tabledelta.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LakeTrainingTest {
  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void everyCommandForVersionsWorks(String format, @TempDir Path folder) throws IOException {
    StringWriter errors = new StringWriter();

    LakeTraining.makeVersions(format, folder, new PrintWriter(errors));
    LakeTraining.diffVersions(format, folder, new PrintWriter(errors));

    assertThat(errors.toString()).isEmpty();
    assertThat(folder.resolve(format)).isNotEmptyDirectory();
  }
}
