package io.tabledelta.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.cli.Main;
import io.tabledelta.cli.Outcome;
import io.tabledelta.install.Command.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real process that meets a full disk, a closed pipe or a signal. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class HostileSystemTest {
  private static final String JAVA =
      "\"$JAVA_HOME/bin/java\" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
          + " -XX:-UsePerfData -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=. "
          + Main.class.getName();

  @TempDir Path folder;
  private String older;

  @BeforeEach
  void writeTables() throws IOException {
    older = rows("old");
    Files.writeString(folder.resolve("old.csv"), older);
    Files.writeString(folder.resolve("new.csv"), rows("new"));
  }

  private static String rows(String value) {
    return IntStream.range(0, 20_000)
        .mapToObj(id -> id + "," + value + id + "\n")
        .collect(Collectors.joining("", "id,value\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "diff old.csv new.csv -k id --out out",
        "diff old.csv new.csv -k id --report report.xlsx",
        "diff old.csv new.csv -k id --memory 1",
        "merge new.csv --into old.csv -k id"
      })
  void aFullDiskLeavesNothingBehind(String arguments) throws Exception {
    Result result = run("ulimit -f 64; tabledelta " + arguments).assertStatus(2);

    assertThat(result.err())
        .contains("Cannot write", "File too large")
        .doesNotContain("Unexpected");
    assertThat(result.out()).isEmpty();
    assertUntouched();
  }

  @Test
  void aSummaryThatCannotBePrintedIsAFailure() throws Exception {
    Result result = run("tabledelta diff old.csv old.csv -k id >/dev/full").assertStatus(2);

    assertThat(result.err()).contains("Cannot write to standard output");
  }

  @Test
  void aClosedPipeAfterALoadSaysThatItWasCommitted() throws Exception {
    Result result =
        run("{ tabledelta merge new.csv --into old.csv -k id; echo status $? >&2; } | true");

    assertThat(result.err()).contains("Cannot write to standard output", "committed", "status 2");
    assertThat(folder.resolve("old.csv")).hasSameTextualContentAs(folder.resolve("new.csv"));
  }

  /**
   * The source is a pipe that never runs dry, so the load is under way whenever the signal comes.
   */
  @Test
  void aSignalUndoesALoad() throws Exception {
    Result result =
        run(
            """
            while echo 1,2; do sleep 0.01; done | tabledelta merge - --into old.csv -k id &
            until [ -e .tabledelta-old.csv.lock ]; do sleep 0.05; done
            kill $!; wait $!""");

    assertThat(result.assertStatus(143).err()).contains("interrupted");
    assertUntouched();
  }

  @Test
  void aPrivateReportStaysPrivate() throws IOException {
    Path report = Files.writeString(folder.resolve("report.md"), "");
    Files.setPosixFilePermissions(report, PosixFilePermissions.fromString("rw-------"));

    Outcome.of(
        "diff",
        folder.resolve("old.csv"),
        folder.resolve("new.csv"),
        "-k",
        "id",
        "--report",
        report);

    assertThat(report).isNotEmptyFile();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(report)))
        .isEqualTo("rw-------");
  }

  private Result run(String script) throws IOException, InterruptedException {
    return new Command("sh", "-c", script.replace("tabledelta ", JAVA + " "))
        .with("CLASSPATH", System.getProperty("java.class.path"))
        .with("LC_ALL", "C")
        .in(folder)
        .run();
  }

  private void assertUntouched() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .hasSameElementsAs(List.of("old.csv", "new.csv"));
    }
    assertThat(folder.resolve("old.csv")).hasContent(older);
  }
}
