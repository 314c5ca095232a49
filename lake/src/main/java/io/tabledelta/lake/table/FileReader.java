package io.tabledelta.lake.table;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.parquet.ParquetFiles;
import io.tabledelta.connectors.parquet.StoredField;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.value.Values;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The live rows of one data file, in a table's columns. */
public final class FileReader implements AutoCloseable {
  private static final int BATCHES_PER_SPLIT = 32;

  private final Path path;
  private final Run run;
  private final OpenFile open;
  private final ParquetFiles.Reader parquet;
  private final FileColumn[] columns;
  private final BitSet deleted;
  private final List<Stretch> stretches = new ArrayList<>();

  /**
   * The live rows of one of the Parquet reader's batches.
   *
   * @param number that batch's position in the file
   * @param firstRow the position in the file of that batch's first row
   * @param live the rows that are not deleted; null for all
   */
  record Stretch(int number, int firstRow, int size, int @Nullable [] live) {}

  FileReader(DataFile file, List<Column> wanted, Run run) {
    this.path = file.path();
    this.run = run;
    this.open = OpenFile.of(path, run);
    this.parquet = open.parquet();
    try {
      List<StoredField> fields = open.fields();
      Map<Column, @Nullable Object> partition = file.partition();
      if (!StoredField.haveIds(fields)
          && wanted.stream().allMatch(column -> column.storedNames().isEmpty())) {
        throw new TableDeltaException(
            path
                + " has no field ids, and the table has no name mapping. Set its property schema.name-mapping.default.");
      }
      this.columns =
          wanted.stream()
              .map(column -> FileColumn.of(column, file, partition, fields, parquet.schema()))
              .toArray(FileColumn[]::new);
      this.deleted = file.deletedRows(run);
      divide();
    } catch (RuntimeException | Error e) {
      open.close();
      throw e;
    }
  }

  /** Shows each live row's values, as {@code Values.get} gives them. For files of deletes. */
  public static void forEachRow(
      DataFile file, List<Column> columns, Run run, Consumer<List<@Nullable Object>> rows) {
    Schema schema = Column.schemaOf(columns);
    try (FileReader reader = new FileReader(file, columns, run);
        Rows some = Rows.empty(schema, run.allocator())) {
      for (Split split : reader.splits(schema.allColumns())) {
        split.scan(
            batch -> {
              batch.read(schema.allColumns(), some.columns());
              for (int row = 0; row < some.size(); row++) {
                rows.accept(values(some, schema.allColumns(), row));
              }
              some.clear();
              batch.close();
            });
      }
    }
  }

  /** Some of a row's values, with bytes in buffers, so that equal values make equal lists. */
  static List<@Nullable Object> values(Rows rows, int[] columns, int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.length);
    for (int column : columns) {
      Object value = Values.get(rows.column(column), row);
      values.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    }
    return values;
  }

  private void divide() {
    List<Batch> batches = scan(new int[0]);
    int next = deleted.nextSetBit(0);
    for (int number = 0, end = 0; number < batches.size(); number++) {
      int first = end;
      end = Math.addExact(first, batches.get(number).size());
      if (next < 0 || next >= end) {
        stretches.add(new Stretch(number, first, end - first, null));
        continue;
      }
      int[] live = IntStream.range(0, end - first).filter(i -> !deleted.get(first + i)).toArray();
      if (live.length > 0) {
        stretches.add(new Stretch(number, first, live.length, live));
      }
      next = deleted.nextSetBit(end);
    }
  }

  /** The Parquet reader's batches, which start at the same rows whatever their columns. */
  List<Batch> scan(int[] positions) {
    List<Batch> batches = new ArrayList<>();
    parquet.splits(positions).forEach(split -> split.scan(batches::add));
    return batches;
  }

  Path path() {
    return path;
  }

  FileColumn column(int column) {
    return columns[column];
  }

  int width() {
    return columns.length;
  }

  long rows() {
    return stretches.stream().mapToLong(Stretch::size).sum();
  }

  /** Whether another reader of the file has the same rows, and the same cells in these columns. */
  boolean readsLike(FileReader other, int[] own, int[] others) {
    for (int i = 0; i < own.length; i++) {
      if (!columns[own[i]].readsLike(other.columns[others[i]])) {
        return false;
      }
    }
    return deleted.equals(other.deleted);
  }

  int splitCount() {
    return Math.ceilDiv(stretches.size(), BATCHES_PER_SPLIT);
  }

  List<Split> splits(int[] wanted) {
    FileScan scan = new FileScan(this, wanted, run.allocator());
    return stretches.stream()
        .gather(Gatherers.windowFixed(BATCHES_PER_SPLIT))
        .<Split>map(some -> to -> some.forEach(stretch -> to.accept(scan.batch(stretch))))
        .toList();
  }

  void verifyUnchanged() {
    parquet.verifyUnchanged();
  }

  @Override
  public void close() {
    open.close();
  }
}
