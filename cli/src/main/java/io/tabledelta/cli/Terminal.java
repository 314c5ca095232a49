package io.tabledelta.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Names;
import io.tabledelta.connectors.jdbc.Databases;
import io.tabledelta.connectors.report.Visible;
import io.tabledelta.error.CancelledException;
import io.tabledelta.error.TableDeltaException;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Where a command prints.
 *
 * @param coloured whether standard output takes colours
 * @param watched whether standard error is on a screen, where progress can be shown
 */
public record Terminal(PrintWriter out, PrintWriter err, boolean coloured, boolean watched) {
  static final String CANNOT_PRINT = "Cannot write to standard output.";

  static Terminal ofProcess() {
    boolean capable = !"dumb".equals(System.getenv("TERM"));
    String noColour = System.getenv("NO_COLOR");
    return new Terminal(
        new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        capable && (noColour == null || noColour.isEmpty()) && isScreen(1),
        capable && isScreen(2));
  }

  public static Terminal of(CommandSpec command) {
    return (Terminal) command.root().userObject();
  }

  /** Linux tells for each stream. Elsewhere Java tells only of input and output together. */
  @SuppressWarnings("SystemConsoleNull") // From JDK 25 on, it may be null again.
  private static boolean isScreen(int descriptor) {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException _) {
      Console console = System.console();
      return console != null && console.isTerminal();
    }
  }

  /** Prints a failure after {@code place}, and returns the exit status for it. */
  int fail(String place, Throwable failure, boolean debug) {
    err.println("tabledelta: " + Visible.lines(place + describe(failure)));
    if (debug) {
      failure.printStackTrace(err);
    }
    err.flush();
    return isInterruption(failure) ? Main.INTERRUPTED : Main.FAILURE;
  }

  static boolean isInterruption(Throwable failure) {
    return failure instanceof CancelledException || Thread.currentThread().isInterrupted();
  }

  /** A failure's message. Those that are not our own may quote an argument with a password. */
  static String describe(Throwable failure) {
    return switch (failure) {
      case TableDeltaException e -> String.valueOf(e.getMessage());
      case ParameterException e ->
          Databases.redact(String.valueOf(e.getMessage()))
              + (e instanceof UnmatchedArgumentException unknown ? nearest(unknown) : "")
              + "\nSee "
              + e.getCommandLine().getCommandSpec().qualifiedName()
              + " --help.";
      default -> Databases.redact(TableDeltaException.describe(failure));
    };
  }

  private static String nearest(UnmatchedArgumentException unknown) {
    CommandSpec command = unknown.getCommandLine().getCommandSpec();
    Set<String> known =
        unknown.isUnknownOption() ? command.optionsMap().keySet() : command.subcommands().keySet();
    String word = unknown.getUnmatched().getFirst().split("=", 2)[0];
    return known.isEmpty() ? "" : "\n" + Names.suggestion(word, List.copyOf(known)).strip();
  }
}
