package io.tabledelta.cli;

import io.tabledelta.Check;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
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
    sortOptions = false,
    modelTransformer = ReadingOptions.AddTo.class)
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
    Audit audit = matching.applyTo(history.applyTo(check)).run();
    command.commandLine().getOut().print(json ? AuditReport.json(audit) : AuditReport.text(audit));
    return audit.isSound() ? Main.SUCCESS : Main.DIFFERENT;
  }
}
