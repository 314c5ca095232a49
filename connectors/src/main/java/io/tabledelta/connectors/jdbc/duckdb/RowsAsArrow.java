package io.tabledelta.connectors.jdbc.duckdb;

import io.tabledelta.arrow.ArrowRows;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.memory.Allocator;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Rows as an Arrow stream. A failure ends the stream, and is thrown once DuckDB has returned. */
final class RowsAsArrow extends ArrowReader {
  private final Schema schema;
  private final Iterator<Rows> source;
  private @Nullable RuntimeException failure;

  RowsAsArrow(List<Column> columns, Iterable<Rows> rows, BufferAllocator allocator) {
    super(allocator);
    this.schema =
        new Schema(
            IntStream.range(0, columns.size())
                .mapToObj(
                    c ->
                        new Field(
                            "c" + c,
                            DuckDbTypes.isTooWide(columns.get(c).type())
                                ? ColumnType.TEXT
                                : columns.get(c).type()))
                .toList());
    this.source = rows.iterator();
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    try (Allocator scratch = new Allocator()) {
      if (failure != null || !source.hasNext()) {
        return false;
      }
      try (VectorSchemaRoot root = ArrowRows.toArrow(retyped(source.next(), scratch), allocator)) {
        loadRecordBatch(new VectorUnloader(root).getRecordBatch());
      }
      return true;
    } catch (RuntimeException e) {
      failure = e;
      return false;
    }
  }

  private Rows retyped(Rows rows, Allocator scratch) {
    Cells[] columns = rows.columns().clone();
    for (int c = 0; c < columns.length; c++) {
      if (DuckDbTypes.isTooWide(columns[c].type())) {
        columns[c] = new Cells(ColumnType.TEXT, scratch);
        for (int row = 0; row < rows.size(); row++) {
          columns[c].addView(rows.column(c), row);
        }
      }
    }
    return new Rows(schema, columns);
  }

  void requireComplete() {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
    return ArrowRows.schema(schema);
  }

  @Override
  public long bytesRead() {
    return 0;
  }

  @Override
  protected void closeReadSource() {}
}
