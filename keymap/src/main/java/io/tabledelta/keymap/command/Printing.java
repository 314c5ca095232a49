package io.tabledelta.keymap.command;

import io.tabledelta.cli.Terminal;
import io.tabledelta.connectors.output.SummaryJson;
import io.tabledelta.connectors.report.Visible;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say how a result is shown, and the showing. */
final class Printing {
  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  @Option(names = "--debug", description = "Shows a failure's stack trace.")
  boolean debug;

  void print(Terminal terminal, String text, SummaryJson.Content members, List<String> warnings) {
    if (!json) {
      terminal.out().println(Visible.lines(text));
      warnings.forEach(warning -> terminal.out().println("Warning: " + Visible.lines(warning)));
      return;
    }
    terminal
        .out()
        .print(
            SummaryJson.object(
                object -> {
                  members.write(object);
                  object.writeArrayFieldStart("warnings");
                  for (String warning : warnings) {
                    object.writeString(warning);
                  }
                  object.writeEndArray();
                }));
  }
}
