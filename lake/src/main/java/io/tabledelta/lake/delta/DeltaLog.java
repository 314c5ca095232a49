package io.tabledelta.lake.delta;

import io.delta.kernel.Table;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.util.VectorUtils;
import io.tabledelta.column.Names;
import io.tabledelta.connectors.format.RemoteFile;
import io.tabledelta.lake.storage.Storage;
import io.tabledelta.lake.table.Column;
import io.tabledelta.lake.table.DataFile;
import io.tabledelta.lake.table.Snapshot;
import io.tabledelta.lake.table.TableLog;
import io.tabledelta.lake.table.Transaction;
import io.tabledelta.lake.table.Version;
import io.tabledelta.spi.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The log of the Delta table in a folder. */
public record DeltaLog(Path folder) implements TableLog {
  /** The folder as Kernel wants it: a URL, but not escaped. */
  String root() {
    return folder instanceof RemoteFile
        ? folder.toString()
        : "file:" + folder.toAbsolutePath().normalize().toUri().getPath().replaceFirst("/$", "");
  }

  @Override
  public @Nullable Snapshot read(Version version, Run run) {
    DeltaEngine engine = new DeltaEngine(run);
    io.delta.kernel.Snapshot found = find(version, engine);
    if (found == null) {
      return null;
    }
    List<Column> columns = DeltaTypes.columns(found.getSchema(), found.getTableProperties());
    return new Snapshot(columns, files(found, columns, engine));
  }

  private io.delta.kernel.@Nullable Snapshot find(Version version, DeltaEngine engine) {
    Table table = Table.forPath(engine, root());
    try {
      if (version.number() != null) {
        return table.getSnapshotAsOfVersion(engine, version.number());
      }
      io.delta.kernel.Snapshot latest = table.getLatestSnapshot(engine);
      // Kernel refuses a time after the last commit.
      return version.time() == null || version.time().toEpochMilli() >= latest.getTimestamp(engine)
          ? latest
          : table.getSnapshotAsOfTimestamp(engine, version.time().toEpochMilli());
    } catch (TableNotFoundException _) {
      return null;
    }
  }

  List<DeltaFile> files(
      io.delta.kernel.Snapshot snapshot, List<Column> columns, DeltaEngine engine) {
    int[] partitioned = partitionColumns(snapshot, columns);
    String root = root();
    List<DeltaFile> files = new ArrayList<>();
    for (FilteredColumnarBatch batch :
        snapshot.getScanBuilder().build().getScanFiles(engine).toInMemoryList()) {
      for (Row row : batch.getRows().toInMemoryList()) {
        AddFile add = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(VectorUtils.toJavaMap(add.getPartitionValues()));
        Map<Column, @Nullable Object> partition = new HashMap<>();
        for (int position : partitioned) {
          Column column = columns.get(position);
          String text = values.get(column.storedName());
          partition.put(column, DeltaTypes.parsePartition(text, column, engine.run()));
        }
        Path path = Storage.USUAL.path(InternalScanFileUtils.getAddFileStatus(row).getPath());
        files.add(new DeltaFile(path, partition, add, root));
      }
    }
    files.sort(
        Comparator.comparingLong((DeltaFile file) -> file.add().getModificationTime())
            .thenComparing(file -> file.add().getPath()));
    return files;
  }

  static int[] partitionColumns(io.delta.kernel.Snapshot snapshot, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return snapshot.getPartitionColumnNames().stream()
        .mapToInt(name -> Names.find(name, names))
        .toArray();
  }

  @Override
  public Transaction begin(Run run) {
    DeltaEngine engine = new DeltaEngine(run);
    return new DeltaTransaction(this, find(Version.LATEST, engine), engine);
  }

  @Override
  public void requireAtomicCommits() {
    Storage.requireConditionalWrites(folder);
  }

  record DeltaFile(Path path, Map<Column, @Nullable Object> partition, AddFile add, String root)
      implements DataFile {
    @Override
    public BitSet deletedRows(Run run) {
      BitSet deleted = new BitSet();
      add.getDeletionVector()
          .map(vector -> DeletionVectorUtils.loadNewDvAndBitmap(new DeltaEngine(run), root, vector))
          .ifPresent(
              loaded ->
                  LongStream.of(loaded._2.toArray())
                      .forEach(row -> deleted.set(Math.toIntExact(row))));
      return deleted;
    }
  }
}
