package io.tabledelta.bench;

import io.tabledelta.bench.diff.DiffBenchmark;
import picocli.CommandLine;

/** What {@code bin/benchmark} runs. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    CommandLine command = new CommandLine(new DiffBenchmark()).setCommandName("bin/benchmark");
    command.getCommandSpec().mixinStandardHelpOptions(true);
    System.exit(command.execute(arguments));
  }
}
