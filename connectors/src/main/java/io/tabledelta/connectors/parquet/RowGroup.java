package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.connectors.parquet.ParquetBatch.Part;
import io.tabledelta.connectors.parquet.Spec.Group;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The wanted columns of one row group. Its splits share the pages at their borders. */
final class RowGroup {
  private static final int BATCHES_PER_SPLIT = 64;
  private static final int MOST_SPLITS = 1024;

  private final ParquetFile file;
  private final Struct metadata;
  private final int[] columns;
  private final Run run;
  private final @Nullable Chunk[] chunks;

  RowGroup(ParquetFile file, Struct metadata, int[] columns, Run run) {
    this.file = file;
    this.metadata = metadata;
    this.columns = columns;
    this.run = run;
    this.chunks = new Chunk[columns.length];
  }

  /** A nested column can be read only from the start of the group, so it makes one split. */
  void addSplitsTo(List<Split> splits) {
    long rows = metadata.size(Group.ROWS);
    long batches = Math.max(BATCHES_PER_SPLIT, rows / run.batchRows() / MOST_SPLITS);
    long step = batches * run.batchRows();
    for (int column : columns) {
      step = file.column(column).isFlat() ? step : rows;
    }
    for (long first = 0; first < rows; first += step) {
      splits.add(new Stretch(first, Math.min(rows, first + step)));
    }
  }

  private synchronized Chunk flatChunk(int wanted) {
    Chunk chunk = chunks[wanted];
    if (chunk == null) {
      chunk = file.chunk(metadata, file.column(columns[wanted]).firstLeaf());
      chunks[wanted] = chunk;
    }
    return chunk;
  }

  /** Gives one column's part of each batch in turn. */
  private interface Source {
    Part next(long first, int size);

    void close();
  }

  private final class Stretch implements Split {
    private final long from;
    private final long to;

    Stretch(long from, long to) {
      this.from = from;
      this.to = to;
    }

    @Override
    public void scan(Consumer<Batch> batches) {
      List<Source> sources = new ArrayList<>();
      try {
        for (long first = from; first < to; first += run.batchRows()) {
          Workers.checkCancelled();
          batches.accept(batch(sources, first, (int) Math.min(run.batchRows(), to - first)));
        }
      } finally {
        for (Source source : sources) {
          source.close();
        }
      }
    }

    private Batch batch(List<Source> sources, long first, int size) {
      @Nullable Part[] parts = new Part[file.schema().size()];
      for (int i = 0; i < columns.length; i++) {
        try {
          if (i == sources.size()) {
            Node node = file.column(columns[i]);
            sources.add(node.isFlat() ? new FlatSource(flatChunk(i)) : new NestedSource(node));
          }
          parts[columns[i]] = sources.get(i).next(first, size);
        } catch (MalformedException e) {
          throw file.faultIn(columns[i], e);
        }
      }
      return new ParquetBatch(file, size, parts);
    }
  }

  /** Holds the latest page itself, lest it be decoded again when each batch is closed at once. */
  private static final class FlatSource implements Source {
    private final Chunk chunk;
    private @Nullable Page latest;

    FlatSource(Chunk chunk) {
      this.chunk = chunk;
    }

    @Override
    public Part next(long first, int size) {
      Page[] pages = chunk.hold(first, first + size);
      pages[pages.length - 1].hold();
      close();
      latest = pages[pages.length - 1];
      return new ParquetBatch.Flat(pages, first, chunk.leaf().decoding().conversion());
    }

    @Override
    public void close() {
      if (latest != null) {
        latest.release();
      }
    }
  }

  private final class NestedSource implements Source {
    private final NestedColumn column;
    private final Cells json = new Cells(ColumnType.JSON, run.allocator());

    NestedSource(Node node) {
      List<Chunk> leaves = new ArrayList<>();
      for (int leaf = node.firstLeaf(); leaf < node.endLeaf(); leaf++) {
        leaves.add(file.chunk(metadata, leaf));
      }
      this.column = new NestedColumn(node, leaves, run.allocator());
    }

    @Override
    public Part next(long first, int size) {
      json.clear();
      for (int row = 0; row < size; row++) {
        column.addNextRow(json);
      }
      return new ParquetBatch.Assembled(new StoredBatch(new Cells[] {json}, size, run.allocator()));
    }

    @Override
    public void close() {
      column.close();
      json.close();
    }
  }
}
