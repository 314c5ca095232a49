package io.tabledelta.cli;

import io.tabledelta.spi.Table;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A diff or merge whose options have been read, from the command line or from a job file. */
@SuppressWarnings("NullAway.Init") // picocli sets the field.
abstract class TableCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Override
  public final Integer call() {
    return Runner.run(this, Terminal.of(command));
  }

  abstract OutputOptions output();

  /** The tables whose files no output may replace. Nothing is read. */
  abstract List<Table> inputs();

  /** Whether the command is for all the tables that a pattern matches. */
  boolean isMany() {
    return false;
  }

  abstract List<Task> tasks();
}
