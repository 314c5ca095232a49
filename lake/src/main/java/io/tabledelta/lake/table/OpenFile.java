package io.tabledelta.lake.table;

import io.tabledelta.connectors.parquet.ParquetFiles;
import io.tabledelta.connectors.parquet.StoredField;
import io.tabledelta.spi.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A data file, which is open once however many of a run's versions have it. */
final class OpenFile implements AutoCloseable {
  private static final class All {
    final Map<Path, OpenFile> byPath = new ConcurrentHashMap<>();
  }

  private ParquetFiles.@Nullable Reader parquet;
  private List<StoredField> fields = List.of();
  private int users;

  private OpenFile() {}

  /** Each caller closes it once. */
  static OpenFile of(Path path, Run run) {
    OpenFile file =
        run.shared(All.class, All::new).byPath.computeIfAbsent(path, _ -> new OpenFile());
    file.open(path, run);
    return file;
  }

  private synchronized void open(Path path, Run run) {
    if (users == 0) {
      parquet = ParquetFiles.open(path, run);
      fields = parquet.storedFields();
    }
    users++;
  }

  synchronized ParquetFiles.Reader parquet() {
    return Objects.requireNonNull(parquet);
  }

  synchronized List<StoredField> fields() {
    return fields;
  }

  @Override
  public synchronized void close() {
    if (--users == 0) {
      parquet().close();
      parquet = null;
    }
  }
}
