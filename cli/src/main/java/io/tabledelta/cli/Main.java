package io.tabledelta.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.error.TableDeltaException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** Runs one command, and turns its outcome into an exit status. */
@Command(
    name = "tabledelta",
    description = "Finds the differences between two tables, and loads them into dimensions.",
    mixinStandardHelpOptions = true,
    subcommands = {DiffCommand.class, MergeCommand.class, CheckCommand.class})
public final class Main {
  static final int SUCCESS = 0;
  static final int DIFFERENT = 1;
  static final int FAILURE = 2;

  private Main() {}

  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
    PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.exit(run(arguments, out, err));
  }

  /** Runs a command line, and returns its exit status. */
  public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    boolean debug = List.of(arguments).contains("--debug");
    try {
      int status =
          new CommandLine(new Main())
              .setOut(out)
              .setErr(err)
              .setExpandAtFiles(false)
              .setCaseInsensitiveEnumValuesAllowed(true)
              .setParameterExceptionHandler((e, _) -> fail(e, debug, err))
              .setExecutionExceptionHandler((e, _, _) -> fail(e, debug, err))
              .execute(arguments);
      return out.checkError()
          ? fail(new TableDeltaException("Cannot write to standard output."), debug, err)
          : status;
    } catch (RuntimeException | Error e) {
      return fail(e, debug, err);
    }
  }

  private static int fail(Throwable failure, boolean debug, PrintWriter err) {
    String message =
        switch (failure) {
          case TableDeltaException e -> e.getMessage();
          case ParameterException e ->
              e.getMessage()
                  + "\nSee "
                  + e.getCommandLine().getCommandSpec().qualifiedName()
                  + " --help.";
          case OutOfMemoryError _ ->
              "Out of memory. Lower --memory, or raise Java's heap with TABLEDELTA_OPTS=-Xmx8g.";
          case InternalError _ ->
              "An input file was cut while it was being read. Run again once it is complete.";
          default ->
              "Unexpected failure: " + failure + ". Please report it, with the output of --debug.";
        };
    err.println("tabledelta: " + message);
    if (debug) {
      failure.printStackTrace(err);
    }
    err.flush();
    return FAILURE;
  }
}
