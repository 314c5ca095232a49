package io.tabledelta.cli;

import io.tabledelta.connectors.evidence.Checksums;
import io.tabledelta.connectors.evidence.Recorder;
import io.tabledelta.spi.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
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

  /** A recorder for one of the command's tables. */
  Recorder recorder(String name, Task.Work work, Checksums checksums) {
    Recorder recorder = output().recorder(name, work, checksums);
    for (OptionSpec option : command.options()) {
      String key = option.longestName().substring("--".length());
      // Options for reading go to the tables, so the request has no record of them.
      if (key.startsWith("old-")
          || key.startsWith("new-")
          || command.optionsMap().containsKey("--old-" + key)) {
        option.stringValues().forEach(value -> recorder.note(key, value));
      }
    }
    return recorder;
  }

  /** The tables whose files no output may replace. Nothing is read. */
  abstract List<Table> inputs();

  /** The scripts that it writes. */
  List<Path> scripts() {
    return List.of();
  }

  /** Whether the command is for all the tables that a pattern matches. */
  boolean isMany() {
    return false;
  }

  abstract List<Task> tasks();
}
