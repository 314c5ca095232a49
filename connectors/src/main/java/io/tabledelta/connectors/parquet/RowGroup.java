package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.connectors.parquet.Spec.Group;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Workers;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The wanted columns of one row group. Its splits share the pages at their borders. */
final class RowGroup {
  private static final int BATCHES_PER_SPLIT = 64;
  private static final int MOST_SPLITS = 1024;

  private final ParquetFile file;
  private final Struct metadata;
  private final int[] columns;
  private final Run run;

  /** The flat columns, by their positions in the table, once a split has started. */
  private @Nullable Chunk @Nullable [] chunks;

  RowGroup(ParquetFile file, Struct metadata, int[] columns, Run run) {
    this.file = file;
    this.metadata = metadata;
    this.columns = columns;
    this.run = run;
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
      long from = first;
      long to = Math.min(rows, first + step);
      splits.add(consumer -> scan(from, to, consumer));
    }
  }

  private synchronized @Nullable Chunk[] flatChunks() {
    if (chunks == null) {
      file.fetch(metadata, Arrays.stream(columns).mapToObj(file::column).toList());
      @Nullable Chunk[] found = new Chunk[file.schema().size()];
      for (int column : columns) {
        try {
          Node node = file.column(column);
          found[column] = node.isFlat() ? file.chunk(metadata, node.firstLeaf()) : null;
        } catch (MalformedException e) {
          throw file.faultIn(column, e);
        }
      }
      chunks = found;
    }
    return chunks;
  }

  private void scan(long from, long to, Consumer<Batch> batches) {
    @Nullable Chunk[] flat = flatChunks();
    Map<Integer, List<LeafPacker>> nested = new HashMap<>();
    try {
      for (long first = from; first < to; first += run.batchRows()) {
        Workers.checkCancelled();
        int size = (int) Math.min(run.batchRows(), to - first);
        Map<Integer, NestedRows> packed = new HashMap<>();
        for (int column : columns) {
          if (flat[column] == null) {
            packed.put(column, pack(column, size, nested));
          }
        }
        batches.accept(new ParquetBatch(file, first, size, flat, packed));
      }
    } finally {
      nested.values().forEach(leaves -> leaves.forEach(LeafPacker::close));
    }
  }

  private NestedRows pack(int column, int size, Map<Integer, List<LeafPacker>> started) {
    try {
      List<LeafPacker> leaves = started.computeIfAbsent(column, this::startLeaves);
      return new NestedRows(file.speller(column), leaves, size, run.allocator());
    } catch (MalformedException e) {
      throw file.faultIn(column, e);
    }
  }

  private List<LeafPacker> startLeaves(int column) {
    Node node = file.column(column);
    return IntStream.range(node.firstLeaf(), node.endLeaf())
        .mapToObj(leaf -> new LeafPacker(file.chunk(metadata, leaf), run.allocator()))
        .toList();
  }
}
