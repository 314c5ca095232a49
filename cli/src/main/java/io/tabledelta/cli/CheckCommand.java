package io.tabledelta.cli;

import io.tabledelta.Check;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.connectors.report.Visible;
import io.tabledelta.result.Audit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "check",
    description = "Audits a dimension's history, and writes nothing.",
    mixinStandardHelpOptions = true,
    modelTransformer = ReadingOptions.AddTo.class,
    footer = {
      "%nExamples:",
      "  tabledelta check dw.db#dim_staff -k id",
      "  tabledelta check dw.db#dim_staff -k id --valid-from since --valid-to until",
      "%nExit status: 0 sound, 1 faults, 2 failure."
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "DESTINATION",
      description = "A file, FILE#TABLE or JDBC-URL#TABLE.")
  String location;

  @Mixin MatchOptions matching;
  @Mixin HistoryOptions history;

  @Option(names = "--json", description = "Prints the findings as JSON.")
  boolean json;

  @Option(names = "--debug", description = "Shows a failure's stack trace.")
  boolean debug;

  @Override
  public Integer call() {
    Check check = TableDelta.check(Tables.open(location, ReadingOptions.forOld(command)));
    Terminal terminal = Terminal.of(command);
    Audit audit;
    try (ProgressLine progress = new ProgressLine(terminal.err(), terminal.watched())) {
      audit = matching.applyTo(history.applyTo(check)).progress(progress).run();
    }
    terminal
        .out()
        .print(json ? AuditReport.json(audit) : Visible.lines(AuditReport.text(audit)) + "\n");
    return audit.isSound() ? Main.SUCCESS : Main.DIFFERENT;
  }
}
