package io.tabledelta.keymap.command;

import io.tabledelta.cli.ReadingOptions;
import java.util.List;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;

/** Fits the shared options to a command that matches keys, and compares no other column. */
public final class WithoutComparison implements IModelTransformer {
  private static final List<String> UNUSED =
      List.of(
          "--ignore",
          "--columns",
          "--map",
          "--type1",
          "--type2",
          "--duplicates",
          "--abs-tol",
          "--rel-tol",
          "--time-tol",
          "--trim",
          "--ignore-case",
          "--mask",
          "--exact");

  @Override
  public CommandSpec transform(CommandSpec command) {
    UNUSED.forEach(name -> command.remove(command.findOption(name)));
    return new ReadingOptions.AddTo().transform(command);
  }
}
