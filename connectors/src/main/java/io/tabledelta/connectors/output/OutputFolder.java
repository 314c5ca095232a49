package io.tabledelta.connectors.output;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.Disk;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.location.Format;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Layout;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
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
  private static final String SUMMARY = "summary.json";

  private final Path folder;
  private final Format format;
  private final Set<ChangeKind> kinds;
  private final List<Table> inputs;
  private final Map<String, TableWriter> writers = new LinkedHashMap<>();
  private @Nullable Replacement replacement;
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
      trial.replace(SUMMARY);
      trial.replace(CELLS + "." + format.ending());
      kinds.forEach(kind -> trial.replace(kind.fileName() + "." + format.ending()));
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
  public void begin(Layout layout, Run run) {
    Replacement files = new Replacement(folder, inputs);
    replacement = files;
    files.replace(SUMMARY);
    for (ChangeKind kind : kinds) {
      open(kind.fileName(), layout.schema(kind), files, run);
    }
    open(CELLS, layout.cellsSchema(), files, run);
    // A stream that an earlier run wrote and this one does not would pass for one of this run's.
    for (String stale : earlierFiles()) {
      if (!files.isInput(folder.resolve(stale))) {
        files.replace(stale);
      }
    }
  }

  private void open(String stream, Schema schema, Replacement files, Run run) {
    writers.put(stream, format.writer(files.replace(stream + "." + format.ending()), schema, run));
  }

  /** The stream files that the folder's last summary lists. */
  private List<String> earlierFiles() {
    Path summary = folder.resolve(SUMMARY);
    try {
      String text = Disk.exists(summary) ? Files.readString(summary) : "";
      return Stream.concat(
              Arrays.stream(ChangeKind.values()).map(ChangeKind::fileName), Stream.of(CELLS))
          .flatMap(
              stream -> Arrays.stream(Format.values()).map(other -> stream + "." + other.ending()))
          .filter(
              name ->
                  text.substring(Math.max(0, text.lastIndexOf("\"files\"")))
                      .contains("\"" + name + "\""))
          .toList();
    } catch (IOException e) {
      throw TableDeltaException.reading(summary, e);
    }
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
      String text =
          SummaryJson.object(
              json -> {
                members.apply(summary).write(json);
                json.writeArrayFieldStart("files");
                for (String stream : writers.keySet()) {
                  json.writeString(stream + "." + format.ending());
                }
                json.writeEndArray();
              });
      Files.writeString(files.replace(SUMMARY), text);
      files.commit();
    } catch (IOException e) {
      throw TableDeltaException.writing(folder.resolve(SUMMARY), e);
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
