package io.tabledelta.lake.table;

import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.RemoteFile;
import io.tabledelta.lake.storage.Storage;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Workers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The rows of a version's files, one file after another. */
final class SnapshotReader implements TableReader {
  private final Schema schema;
  private final List<FileReader> files;

  SnapshotReader(Snapshot snapshot, Run run) {
    this.schema = Column.schemaOf(snapshot.columns());
    List<? extends DataFile> all = snapshot.files();
    FileReader[] opened = new FileReader[all.size()];
    boolean isRemote = !all.isEmpty() && all.getFirst().path() instanceof RemoteFile;
    try {
      (isRemote ? new Workers(Storage.REQUESTS_AT_ONCE) : run.workers())
          .forEach(
              opened.length,
              () -> i -> opened[i] = new FileReader(all.get(i), snapshot.columns(), run));
    } catch (RuntimeException | Error e) {
      Arrays.stream(opened).filter(Objects::nonNull).forEach(FileReader::close);
      throw e;
    }
    this.files = List.of(opened);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<Split> splits(int[] columns) {
    return files.stream().flatMap(file -> file.splits(columns).stream()).toList();
  }

  /** For each split, the position of its file in the snapshot. */
  int[] filesOfSplits() {
    return IntStream.range(0, files.size())
        .flatMap(i -> IntStream.range(0, files.get(i).splitCount()).map(_ -> i))
        .toArray();
  }

  @Override
  public int[] findSplitsIn(TableReader other, int[] columns, int[] otherColumns) {
    if (!(other instanceof SnapshotReader theirs)) {
      return new int[0];
    }
    Map<Path, Integer> unclaimed = new HashMap<>();
    for (int i = 0; i < theirs.files.size(); i++) {
      unclaimed.put(theirs.files.get(i).path(), i);
    }
    int[] starts = splitStarts();
    int[] theirStarts = theirs.splitStarts();
    int[] found = new int[starts[files.size()]];
    for (int i = 0; i < files.size(); i++) {
      Integer same = unclaimed.remove(files.get(i).path());
      boolean isShared =
          same != null && files.get(i).readsLike(theirs.files.get(same), columns, otherColumns);
      for (int split = starts[i]; split < starts[i + 1]; split++) {
        found[split] =
            isShared ? theirStarts[Objects.requireNonNull(same)] + split - starts[i] : -1;
      }
    }
    return found;
  }

  /** The position of each file's first split, and then the number of splits. */
  private int[] splitStarts() {
    int[] starts = new int[files.size() + 1];
    for (int i = 0; i < files.size(); i++) {
      starts[i + 1] = starts[i] + files.get(i).splitCount();
    }
    return starts;
  }

  @Override
  public long estimatedRows() {
    return files.stream().mapToLong(FileReader::rows).sum();
  }

  @Override
  public void verifyUnchanged() {
    files.forEach(FileReader::verifyUnchanged);
  }

  @Override
  public void close() {
    files.forEach(FileReader::close);
  }
}
