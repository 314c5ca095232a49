package io.tabledelta.connectors.output;

import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.location.Format;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each stream, the changed cells and {@code summary.json} into a folder, replacing all of an
 * earlier run's files or none. For one run.
 */
public final class OutputFolder implements ChangeSink {
  private static final String CELLS = "cells";
  private static final String SPLICED = "spliced";

  private final Path folder;
  private final Format format;
  private final Set<ChangeKind> kinds;
  private final List<Table> inputs;
  private final Map<String, TableWriter> writers = new LinkedHashMap<>();
  private @Nullable Replacement replacement;
  private @Nullable Run run;
  private Function<Summary, SummaryJson.Content> members =
      summary -> json -> SummaryJson.writeMembers(summary, json);

  /**
   * A sink for one folder, which is tried at once so that an unusable one costs no work.
   *
   * @param kinds the streams to write
   * @param inputs the tables that are compared, whose files are never overwritten
   */
  public OutputFolder(Path folder, Format format, Set<ChangeKind> kinds, List<Table> inputs) {
    this.folder = folder;
    this.format = format;
    this.kinds = EnumSet.copyOf(kinds);
    this.inputs = inputs;
    try (Replacement trial = new Replacement(folder, inputs)) {
      trial.replace(SummaryFile.NAME, FileKind.JSON);
      replace(CELLS, trial);
      kinds.forEach(kind -> replace(kind.fileName(), trial));
    }
  }

  /** A sink for the New, Changed and Deleted streams. */
  public static OutputFolder of(Path folder, Format format, Table... inputs) {
    return new OutputFolder(
        folder, format, EnumSet.range(ChangeKind.NEW, ChangeKind.DELETED), List.of(inputs));
  }

  /** Sets what {@code summary.json} holds besides the list of files. */
  public OutputFolder summarizedBy(Function<Summary, SummaryJson.Content> members) {
    this.members = members;
    return this;
  }

  @Override
  public Set<ChangeKind> kinds() {
    return kinds;
  }

  @Override
  public boolean needsUnchangedRows() {
    return kinds.contains(ChangeKind.UNCHANGED);
  }

  @Override
  public void begin(Layout layout, Run run) {
    Replacement files = new Replacement(folder, inputs);
    replacement = files;
    this.run = run;
    files.replace(SummaryFile.NAME, FileKind.JSON);
    for (ChangeKind kind : kinds) {
      open(kind.fileName(), layout.schema(kind), files, run);
    }
    open(CELLS, layout.cellsSchema(), files, run);
    removeEarlierStreams(files);
  }

  private void open(String stream, Schema schema, Replacement files, Run run) {
    writers.put(stream, format.writer(replace(stream, files), schema, run));
  }

  private Path replace(String stream, Replacement files) {
    return files.replace(fileName(stream, format), FileKind.of(format));
  }

  private static String fileName(String stream, Format format) {
    return stream + "." + format.ending();
  }

  /** A stream that an earlier run wrote and this one does not would pass for one of this run's. */
  private void removeEarlierStreams(Replacement files) {
    List<String> earlier = new SummaryFile(folder).files();
    if (earlier == null) {
      return;
    }
    Stream.concat(
            Arrays.stream(ChangeKind.values()).map(ChangeKind::fileName), Stream.of(CELLS, SPLICED))
        .forEach(
            stream -> {
              for (Format other : Format.values()) {
                if (earlier.contains(fileName(stream, other))) {
                  files.remove(fileName(stream, other), FileKind.of(other));
                }
              }
            });
  }

  @Override
  public void accept(Changes changes) {
    prepare(changes).run();
  }

  @Override
  public Runnable prepare(Changes changes) {
    Runnable rows = writer(changes.kind().fileName()).prepare(changes.wholeRows());
    if (!changes.kind().isChanged()) {
      return rows;
    }
    Runnable cells = writer(CELLS).prepare(changes.changedCells());
    return () -> {
      rows.run();
      cells.run();
    };
  }

  @Override
  public void spliced(Rows ranges) {
    if (!writers.containsKey(SPLICED)) {
      open(
          SPLICED,
          ranges.schema(),
          Objects.requireNonNull(replacement),
          Objects.requireNonNull(run));
    }
    if (ranges.size() > 0) {
      writer(SPLICED).prepare(ranges).run();
    }
  }

  private TableWriter writer(String stream) {
    return Objects.requireNonNull(writers.get(stream));
  }

  @Override
  public void end() {
    writers.values().forEach(TableWriter::finish);
    writers.values().forEach(TableWriter::close);
  }

  @Override
  public void commit(Summary summary) {
    try (Replacement files = Objects.requireNonNull(replacement)) {
      List<String> streams = writers.keySet().stream().map(s -> fileName(s, format)).toList();
      new SummaryFile(folder).write(members.apply(summary), streams, files);
      files.commit();
    }
  }

  @Override
  public void abort() {
    for (TableWriter writer : writers.values()) {
      try {
        writer.close();
      } catch (RuntimeException _) {
        // The file is about to be removed, and the first failure is the one to report.
      }
    }
    if (replacement != null) {
      replacement.close();
    }
  }
}
