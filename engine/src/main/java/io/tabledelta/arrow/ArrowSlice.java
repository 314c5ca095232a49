package io.tabledelta.arrow;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.Undecoded;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows of Arrow columns, read in place. */
public final class ArrowSlice implements Batch {
  private static final int BATCHES_PER_SPLIT = 16;

  /** Does what {@link ArrowSlice#scan} does. */
  public interface Scanner {
    void scan(int from, int to, Run run, Consumer<Batch> batches);
  }

  private final String table;
  private final Schema schema;
  private final @Nullable ArrowColumn[] columns;
  private final int offset;
  private final int size;

  private ArrowSlice(
      String table, Schema schema, @Nullable ArrowColumn[] columns, int offset, int size) {
    this.table = table;
    this.schema = schema;
    this.columns = columns;
    this.offset = offset;
    this.size = size;
  }

  /** All {@code size} rows of the {@code wanted} columns, to be cut up with {@link #scan}. */
  public static ArrowSlice of(
      String table,
      Schema schema,
      int size,
      int[] wanted,
      IntFunction<ArrowArray> arrays,
      Allocator allocator) {
    @Nullable ArrowColumn[] columns = new ArrowColumn[schema.size()];
    for (int column : wanted) {
      try {
        ArrowArray array = arrays.apply(column);
        MalformedException.require(array.length() >= size, "a column has too few rows");
        columns[column] = new ArrowColumn(array, allocator);
      } catch (MalformedException e) {
        throw e.in(table, schema.field(column).name());
      }
    }
    return new ArrowSlice(table, schema, columns, 0, size);
  }

  /** Adds splits that cover {@code rows} rows. */
  public static void divide(int rows, Run run, Scanner scanner, List<Split> splits) {
    for (int next = 0; next < rows; ) {
      int from = next;
      int to = from + Math.min(rows - from, BATCHES_PER_SPLIT * run.batchRows());
      splits.add(batches -> scanner.scan(from, to, run, batches));
      next = to;
    }
  }

  /** Hands over the rows {@code [from, to)} as batches. */
  public void scan(int from, int to, Run run, Consumer<Batch> batches) {
    for (int first = from, count; first < to; first += count) {
      count = Math.min(run.batchRows(), to - first);
      batches.accept(new ArrowSlice(table, schema, columns, first, count));
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public @Nullable Undecoded undecoded(int column) {
    return Objects.requireNonNull(columns[column]).undecoded(offset);
  }

  @Override
  public long touch(int row) {
    long sum = 0;
    for (ArrowColumn column : columns) {
      sum += column == null ? 0 : column.touch(offset + row);
    }
    return sum;
  }

  @Override
  public void read(int[] wanted, int[] rows, int from, int to, Cells[] into) {
    for (int i = 0; i < wanted.length; i++) {
      try {
        Objects.requireNonNull(columns[wanted[i]]).read(offset, rows, from, to, into[i]);
      } catch (MalformedException e) {
        throw e.in(table, schema.field(wanted[i]).name());
      }
    }
  }
}
