package io.tabledelta.cli;

import static java.util.Objects.requireNonNull;

import io.tabledelta.connectors.format.ReadOptions;
import io.tabledelta.error.TableDeltaException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The options that say how files are read. Each stands once, and is offered for both sides or one.
 */
public final class ReadingOptions {
  private record Definition(
      String name,
      String label,
      String description,
      BiFunction<ReadOptions, String, ReadOptions> apply) {}

  private static final List<String> PREFIXES = List.of("--", "--old-", "--new-");

  private static final Set<String> FRAMING =
      Set.of(
          "skip-rows",
          "skip-footer",
          "header-rows",
          "no-header",
          "input-format",
          "short-rows",
          "escape",
          "comment");

  private static final List<Definition> DEFINITIONS =
      List.of(
          new Definition(
              "input-format",
              "FORMAT",
              "The format, where a file's ending does not say it.",
              ReadOptions::withFormat),
          new Definition(
              "delimiter",
              "TEXT",
              "The separator of fields, or tab.",
              (o, v) -> o.withDelimiter(isTab(v) ? "\t" : v)),
          new Definition(
              "quote",
              "CHAR",
              "What encloses a field (default: \"), or none.",
              (o, v) ->
                  v.equalsIgnoreCase("none")
                      ? o.withoutQuotes()
                      : o.withQuote(character(v, "--quote"))),
          new Definition(
              "escape",
              "CHAR",
              "What makes plain text of a quote or separator after it, such as \\.",
              (o, v) -> o.withEscape(character(v, "--escape"))),
          new Definition(
              "comment", "TEXT", "What starts a line that is no row.", ReadOptions::withComment),
          new Definition(
              "short-rows",
              "",
              "Rows may lack their last fields, which are NULL.",
              (o, _) -> o.withShortRows()),
          new Definition(
              "encoding",
              "NAME",
              "Of text with no byte-order mark (default: UTF-8).",
              (o, v) -> o.withEncoding(charset(v))),
          new Definition(
              "skip-rows",
              "N",
              "Lines to skip above the header.",
              (o, v) -> o.withSkipRows(count(v, "--skip-rows"))),
          new Definition(
              "skip-footer",
              "N",
              "Rows to skip at the end.",
              (o, v) -> o.withSkipFooter(count(v, "--skip-footer"))),
          new Definition(
              "header-rows",
              "N",
              "Rows of the header: its names, then units or the like.",
              (o, v) -> o.withHeaderRows(count(v, "--header-rows"))),
          new Definition(
              "no-header",
              "",
              "The first row is data; columns are column1, column2, ...",
              (o, _) -> o.withoutHeader()),
          new Definition(
              "null",
              "TEXT",
              "Another spelling of NULL. Repeat it for more.",
              ReadOptions::withNulls),
          new Definition(
              "date-format",
              "FORMAT",
              "dmy, mdy, serial, epoch, epoch-millis, or a pattern such as d/M/yy.",
              ReadOptions::withDateFormat),
          new Definition(
              "decimal",
              "MARK",
              "The decimal mark: . or ,",
              (o, v) -> o.withDecimalMark(character(v, "--decimal"))));

  private ReadingOptions() {}

  /** Adds the options to a command. Its help lists only those for both sides. */
  public static final class AddTo implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Definition definition : DEFINITIONS) {
        for (String prefix : PREFIXES) {
          boolean isFlag = definition.label().isEmpty();
          command.addOption(
              OptionSpec.builder(prefix + definition.name())
                  .type(isFlag ? boolean.class : String[].class)
                  .arity(isFlag ? "0" : "1")
                  .paramLabel(definition.label())
                  .description(definition.description())
                  .hidden(!prefix.equals(PREFIXES.getFirst()))
                  .build());
        }
      }
      return command;
    }
  }

  /** How to read the old side. */
  public static ReadOptions forOld(CommandSpec command) {
    return read(command, "--old-", Set.of());
  }

  /**
   * How to read a merge's destination. What frames the source's rows is no part of it: to skip as
   * many of its own would lose them.
   */
  static ReadOptions forDestination(CommandSpec command) {
    return read(command, "--old-", FRAMING);
  }

  /** How to read the new side, which is a merge's source. */
  public static ReadOptions forNew(CommandSpec command) {
    return read(command, "--new-", Set.of());
  }

  private static ReadOptions read(CommandSpec command, String side, Set<String> onlyForSide) {
    ReadOptions options = ReadOptions.DEFAULTS;
    for (Definition definition : DEFINITIONS) {
      boolean isShared = !onlyForSide.contains(definition.name());
      for (String prefix : isShared ? List.of(PREFIXES.getFirst(), side) : List.of(side)) {
        OptionSpec option = requireNonNull(command.optionsMap().get(prefix + definition.name()));
        for (String value : option.stringValues()) {
          options = definition.apply().apply(options, value);
        }
      }
    }
    return options;
  }

  private static boolean isTab(String text) {
    return text.equalsIgnoreCase("tab") || text.equals("\\t");
  }

  private static char character(String text, String option) {
    if (text.length() != 1) {
      throw new TableDeltaException(
          option + " takes one character, but was given \"" + text + "\".");
    }
    return text.charAt(0);
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new TableDeltaException(
          "--encoding knows no \""
              + name
              + "\". Use a name such as windows-1252, ISO-8859-1 or UTF-16LE.",
          e);
    }
  }

  private static int count(String text, String option) {
    if (!text.matches("\\d{1,9}")) {
      throw new TableDeltaException(
          option + " takes a number of rows, but was given \"" + text + "\".");
    }
    return Integer.parseInt(text);
  }
}
