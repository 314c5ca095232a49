package io.tabledelta.cli;

import io.tabledelta.error.TableDeltaException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;

/** Finds the commands of the keymap module, which the launcher loads only for them. */
public final class KeyMapCommands {
  public static final String KEYMAP = "Publishes a dimension's surrogate keys, for lookup.";
  public static final String LOOKUP = "Gives fact rows their surrogate keys, from a key map.";

  private KeyMapCommands() {}

  /** The command of this class or, without the module, an entry for the list of commands. */
  static Object find(String className, String name, String description) {
    try {
      return Class.forName("io.tabledelta.keymap.command." + className)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      Callable<Integer> absent =
          () -> {
            throw new TableDeltaException(
                "%s needs the keymap module. Run it as: bin/tabledelta %1$s ...".formatted(name),
                e);
          };
      CommandSpec entry = CommandSpec.wrapWithoutInspection(absent).name(name);
      entry.usageMessage().description(description);
      entry.parser().unmatchedArgumentsAllowed(true);
      return entry;
    }
  }
}
