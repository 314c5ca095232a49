package io.tabledelta.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each page's commands and Java examples in order, on the files in {@code resources/manual}.
 * One that names a database server is only parsed or compiled.
 */
@Tag("slow")
class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("tabledelta.root"));

  /** Pages whose examples need modules that this one cannot see. Only their links are checked. */
  private static final List<String> ELSEWHERE = List.of("spark.md", "key-maps.md");

  private static final List<String> JAVA =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "--enable-native-access=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "-XX:TieredStopAtLevel=1",
          "-cp",
          System.getProperty("java.class.path"));

  private static final String IMPORTS =
      """
      import io.tabledelta.*;
      import io.tabledelta.arrow.*;
      import io.tabledelta.connectors.evidence.*;
      import io.tabledelta.connectors.format.*;
      import io.tabledelta.connectors.location.*;
      import io.tabledelta.connectors.output.*;
      import io.tabledelta.connectors.report.*;
      import io.tabledelta.result.*;
      import io.tabledelta.spi.*;
      import org.apache.arrow.memory.*;
      import org.apache.arrow.vector.*;
      """;

  @TempDir Path folder;

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted()).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksAndExamplesWork(Path page) throws Exception {
    String text = Files.readString(page);
    for (MatchResult link : Pattern.compile("]\\(([^)#:]+)[#)]").matcher(text).results().toList()) {
      assertThat(page.resolveSibling(link.group(1))).exists();
    }
    if (ELSEWHERE.contains(page.getFileName().toString())) {
      return;
    }
    prepare();
    for (MatchResult block :
        Pattern.compile("(?sm)^```(\\w*)\n(.*?)^```").matcher(text).results().toList()) {
      String code = block.group(2);
      switch (block.group(1)) {
        case "yaml" -> Files.writeString(folder.resolve("nightly.yaml"), code);
        case "java" -> runJava(code);
        default -> {
          for (String line : code.replace("\\\n", "").lines().toList()) {
            runCommand(line);
          }
        }
      }
    }
  }

  private void prepare() throws IOException {
    FileUtils.copyDirectory(
        ROOT.resolve("cli/src/test/resources/manual").toFile(), folder.toFile());
    FileUtils.copyDirectory(ROOT.resolve("samples").toFile(), folder.resolve("samples").toFile());
    Outcome made =
        Outcome.of(
            "merge",
            folder.resolve("today.csv"),
            "--into",
            folder.resolve("new.parquet"),
            "-k",
            "id",
            "--create");
    assertThat(made.status()).as("%s", made).isZero();
  }

  private void runCommand(String line) throws IOException, InterruptedException {
    if (line.matches("(bin/)?tabledelta .*")) {
      String script = "\"$@\" " + line.substring(line.indexOf(' '));
      List<String> shell = List.of("sh", "-c", script, "sh");
      run(
          line,
          1,
          Stream.of(shell, JAVA, List.of(Launcher.class.getName())).flatMap(List::stream).toList());
    }
  }

  private void runJava(String code) throws IOException, InterruptedException {
    String method = code.contains("jdbc:") ? "void main() {} void example()" : "void main()";
    Files.writeString(
        folder.resolve("Example.java"), IMPORTS + method + " throws Exception {\n" + code + "}");
    run(code, 0, Stream.concat(JAVA.stream(), Stream.of("Example.java")).toList());
  }

  private void run(String example, int worstStatus, List<String> command)
      throws IOException, InterruptedException {
    Path log = folder.resolve("log.txt");
    int status =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();
    assertThat(status).as("%s%n%s", example, Files.readString(log)).isBetween(0, worstStatus);
  }

  /** Stands in for {@code bin/tabledelta}. */
  static final class Launcher {
    public static void main(String[] arguments) {
      if (Stream.of(arguments).noneMatch(argument -> argument.startsWith("jdbc:"))) {
        Main.main(arguments);
      }
      try {
        PrintWriter none = new PrintWriter(Writer.nullWriter());
        Main.commandLine(arguments[0], new Terminal(none, none, false, false)).parseArgs(arguments);
      } catch (RuntimeException e) {
        System.err.println(e);
        System.exit(Main.FAILURE);
      }
    }
  }
}
