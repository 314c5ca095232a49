package io.tabledelta.cli;

import java.util.List;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Help that shows a list as {@code --map=A=B,...} and not as {@code --map=A=B[,A=B...]}. */
final class PlainHelp extends Help {
  PlainHelp(CommandSpec command, ColorScheme colours) {
    super(command, colours);
    // Off while arguments are read, but picocli needs it to spell the names of its own options.
    command.interpolateVariables(true);
  }

  @Override
  public IParamLabelRenderer parameterLabelRenderer() {
    IParamLabelRenderer usual = super.parameterLabelRenderer();
    return new IParamLabelRenderer() {
      @Override
      public Ansi.Text renderParameterLabel(ArgSpec option, Ansi ansi, List<Ansi.IStyle> styles) {
        String label = usual.renderParameterLabel(option, ansi, styles).plainString();
        return ansi.text(label.replace("[," + option.paramLabel() + "...]", ",..."));
      }

      @Override
      public String separator() {
        return usual.separator();
      }
    };
  }
}
