package io.tabledelta.cli;

import io.tabledelta.connectors.location.Format;
import io.tabledelta.connectors.output.OutputFolder;
import io.tabledelta.connectors.output.SummaryJson;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a run prints and writes. */
final class OutputOptions {
  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes the streams, the changed cells and summary.json here.")
  @Nullable Path out;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Of the files under --out (default: the source's).")
  @Nullable String format;

  @Option(names = "--with-unchanged", description = "Writes the Unchanged stream too.")
  boolean withUnchanged;

  @Option(names = "--json", description = "Prints the summary as JSON.")
  boolean json;

  @Option(names = "--debug", description = "Shows a failure's stack trace.")
  boolean debug;

  /** The sinks for one run. */
  ChangeSink[] sinks(Table older, Table newer, Format sourceFormat, boolean withRejected) {
    if (out == null) {
      return new ChangeSink[0];
    }
    Set<ChangeKind> kinds =
        EnumSet.range(ChangeKind.NEW, withUnchanged ? ChangeKind.UNCHANGED : ChangeKind.DELETED);
    if (withRejected) {
      kinds.add(ChangeKind.REJECTED);
    }
    Format chosen = format == null ? sourceFormat : Format.named(format);
    return new ChangeSink[] {new OutputFolder(out, chosen, kinds, List.of(older, newer))};
  }

  void print(Summary summary, PrintWriter to) {
    to.print(json ? SummaryJson.of(summary) : SummaryText.of(summary));
  }
}
