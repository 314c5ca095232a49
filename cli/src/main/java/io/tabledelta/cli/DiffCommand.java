package io.tabledelta.cli;

import io.tabledelta.TableDelta;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diff",
    description = "Compares two tables, and writes to neither.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    modelTransformer = ReadingOptions.AddTo.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DiffCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A file, FILE#TABLE or JDBC-URL#TABLE.")
  String oldLocation;

  @Parameters(index = "1", paramLabel = "NEW", description = "The same; - is standard input.")
  String newLocation;

  @Mixin MatchOptions matching;
  @Mixin RoleOptions roles;
  @Mixin HistoryOptions history;
  @Mixin OutputOptions output;

  @Override
  public Integer call() {
    ReadOptions newOptions = ReadingOptions.forNew(command);
    Table older = Tables.open(oldLocation, ReadingOptions.forOld(command));
    Table newer = Tables.open(newLocation, newOptions);
    Summary summary =
        matching
            .applyTo(history.applyTo(roles.applyTo(TableDelta.diff(older, newer), output)))
            .run(
                output.sinks(
                    older, newer, Tables.streamFormat(newLocation, newOptions), roles.rejects()));
    output.print(summary, command.commandLine().getOut());
    return summary.isSame() ? Main.SUCCESS : Main.DIFFERENT;
  }
}
