package io.tabledelta.connectors.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Like files, one after another.
 *
 * @param tables makes a table of one file
 * @param sparse whether a file leaves out the columns that it has no value for
 * @param skipped the files beside them that are no tables
 */
public record FolderTable(
    String name, Listing listing, Function<Path, Table> tables, boolean sparse, List<Path> skipped)
    implements Table {
  private static final int COMPARED_BYTES = 1024;

  @Override
  public List<Path> files() {
    return listing.files();
  }

  @Override
  public TableReader open(Run run) {
    if (!skipped.isEmpty()) {
      requireNoneAlike();
      run.warn(
          "Skipped %s in %s whose ending names no format, such as %s."
              .formatted(
                  Texts.count(skipped.size(), "file"), name, skipped.getFirst().getFileName()));
    }
    TableReader[] readers = new TableReader[files().size()];
    try {
      run.workers()
          .forEach(readers.length, () -> i -> readers[i] = tables.apply(files().get(i)).open(run));
      return new FolderReader(this, List.of(readers), run);
    } catch (RuntimeException | Error e) {
      Arrays.stream(readers).filter(Objects::nonNull).forEach(TableReader::close);
      throw e;
    }
  }

  /** A file that starts as the others do may be a part of the table, or else a copy of one. */
  private void requireNoneAlike() {
    String header = firstLine(files().getFirst());
    for (Path file : skipped) {
      if (!header.isBlank() && Files.isRegularFile(file) && firstLine(file).equals(header)) {
        throw new TableDeltaException(
            "%s starts as %s does, but its ending names no format. Rename or move it, or name the files with a glob, in quotes."
                .formatted(file, files().getFirst().getFileName()));
      }
    }
  }

  private static String firstLine(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(COMPARED_BYTES), ISO_8859_1).lines().findFirst().orElse("");
    } catch (IOException e) {
      throw TableDeltaException.reading(file, e);
    }
  }
}
