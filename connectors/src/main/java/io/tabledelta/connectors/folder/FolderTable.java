package io.tabledelta.connectors.folder;

import io.tabledelta.spi.Run;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Texts;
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

  @Override
  public List<Path> files() {
    return listing.files();
  }

  @Override
  public TableReader open(Run run) {
    if (!skipped.isEmpty()) {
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
}
