package io.tabledelta.cli;

import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes commands and options in bash and zsh.",
    mixinStandardHelpOptions = true,
    footer = {"%nExample, for ~/.bashrc or ~/.zshrc:", "  source <(tabledelta completion)"})
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Callable<Integer> {
  @Spec CommandSpec command;

  @Override
  public Integer call() {
    CommandSpec root = command.root();
    root.commandLine().setInterpolateVariables(true); // As in PlainHelp.
    Terminal.of(command).out().print(AutoComplete.bash(root.name(), root.commandLine()));
    return Main.SUCCESS;
  }
}
