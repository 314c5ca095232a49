package io.tabledelta.cli;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Table;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "merge",
    description = "Makes a table follow its source, with history, in one transaction.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    modelTransformer = ReadingOptions.AddTo.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MergeCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "SOURCE",
      description = "A file, FILE#TABLE or JDBC-URL#TABLE; - is standard input.")
  String sourceLocation;

  @Option(
      names = "--into",
      required = true,
      paramLabel = "DESTINATION",
      description = "The table to load.")
  String destinationLocation;

  @Mixin MatchOptions matching;
  @Mixin RoleOptions roles;
  @Mixin HistoryOptions history;
  @Mixin LoadOptions loading;
  @Mixin OutputOptions output;

  @Override
  public Integer call() {
    ReadOptions sourceOptions = ReadingOptions.forNew(command);
    Table source = Tables.open(sourceLocation, sourceOptions);
    Destination into = Tables.destination(destinationLocation, ReadingOptions.forOld(command));
    Merge merge =
        loading.applyTo(history.applyTo(roles.applyTo(TableDelta.merge(source, into), output)));
    Summary summary =
        matching
            .applyTo(merge)
            .run(
                output.sinks(
                    into,
                    source,
                    Tables.streamFormat(sourceLocation, sourceOptions),
                    roles.rejects()));
    output.print(summary, command.commandLine().getOut());
    return summary.count(ChangeKind.REJECTED) > 0 ? Main.DIFFERENT : Main.SUCCESS;
  }
}
