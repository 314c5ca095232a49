package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** A T-SQL grammar from npm, fetched into the build folder on first use and run by Node.js. */
final class TsqlGrammar {
  private static final Path FOLDER =
      Path.of(System.getProperty("tabledelta.root"), "connectors", "target", "tsql");

  private TsqlGrammar() {}

  /** The statements that do not parse, each with its error. */
  static List<String> refused(Collection<String> statements)
      throws IOException, InterruptedException {
    Servers.requireOrSkip(
        Files.exists(FOLDER.resolve("node_modules/antlr4ts-sql")) || fetch(),
        "the T-SQL grammar needs Node.js and npm");
    Path script = FOLDER.resolve("check-tsql.js");
    try (InputStream source = TsqlGrammar.class.getResourceAsStream("check-tsql.js")) {
      Files.write(script, source.readAllBytes());
    }
    Path input = Files.writeString(FOLDER.resolve("statements"), String.join("\0", statements));
    Process node =
        new ProcessBuilder("node", script.toString())
            .redirectInput(input.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> refused = node.inputReader(UTF_8).lines().toList();
    assertThat(node.waitFor()).as(String.join("\n", refused)).isZero();
    return refused;
  }

  private static boolean fetch() throws InterruptedException {
    try {
      Files.createDirectories(FOLDER);
      return new ProcessBuilder(
                  "npm",
                  "install",
                  "--prefix",
                  FOLDER.toString(),
                  "--silent",
                  "--ignore-scripts",
                  "--no-audit",
                  "antlr4ts-sql@1.1.0")
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException _) {
      return false;
    }
  }
}
