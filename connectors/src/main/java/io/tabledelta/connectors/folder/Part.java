package io.tabledelta.connectors.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Batch;
import io.tabledelta.column.BatchView;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Names;
import io.tabledelta.column.Schema;
import io.tabledelta.column.Undecoded;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One file of a folder, seen through the folder's schema. */
final class Part {
  private final String name;
  private final TableReader reader;
  private final Schema whole;
  private final Schema own;
  private final Allocator allocator;

  /** For each column of the folder, the file's; -1 where it has none. */
  private final int[] positions;

  /** For each column that the file lacks, the value of all its rows; empty for NULL. */
  private final byte[][] constants;

  Part(FolderTable table, Path file, TableReader reader, Schema schema, Allocator allocator) {
    this.name = table.listing().root().relativize(file).toString();
    this.reader = reader;
    this.whole = schema;
    this.own = reader.schema();
    this.allocator = allocator;
    this.positions = new int[schema.size()];
    this.constants = new byte[schema.size()][];
    List<String> names = schema.names();
    Arrays.fill(positions, -1);
    for (int column = 0; column < own.size(); column++) {
      int place = Names.find(own.field(column).name(), names);
      if (positions[place] >= 0) {
        throw new TableDeltaException(
            "%s has the column \"%s\" twice. Rename one.".formatted(file, names.get(place)));
      }
      positions[place] = column;
    }
    table
        .listing()
        .partition(file)
        .forEach((key, value) -> constants[Names.find(key, names)] = value.getBytes(UTF_8));
    for (int column = 0; column < positions.length; column++) {
      if (positions[column] < 0 && constants[column] == null) {
        if (!table.sparse()) {
          throw new TableDeltaException(
              "%s has no column \"%s\", as other files of %s do. Name only like files, with a glob."
                  .formatted(file, names.get(column), table.name()));
        }
        constants[column] = new byte[0];
      }
    }
  }

  List<Split> splits(int[] columns) {
    int[] held =
        IntStream.of(columns)
            .map(column -> positions[column])
            .filter(column -> column >= 0)
            .toArray();
    // Even with no column to read, the rows must be counted.
    return reader.splits(held.length > 0 ? held : new int[] {0}).stream()
        .<Split>map(split -> batches -> split.scan(batch -> batches.accept(new PartBatch(batch))))
        .toList();
  }

  private final class PartBatch implements Batch {
    private final Batch batch;

    PartBatch(Batch batch) {
      this.batch = batch;
    }

    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      BatchView.readMapped(
          batch,
          columns,
          rows,
          from,
          to,
          into,
          (column, cells) -> {
            int position = positions[column];
            if (position < 0) {
              repeat(constants[column], to - from, cells);
            } else if (own.field(position).type().isHeldLike(cells.type())) {
              return position;
            } else {
              spell(position, rows, from, to, cells);
            }
            return BatchView.FILLED;
          });
    }

    @Override
    public @Nullable Undecoded undecoded(int column) {
      int position = positions[column];
      return position >= 0 && own.field(position).type().equals(whole.field(column).type())
          ? batch.undecoded(position)
          : null;
    }

    @Override
    public void release() {
      batch.release();
    }

    private static void repeat(byte[] value, int count, Cells into) {
      for (int i = 0; i < count; i++) {
        if (value.length == 0) {
          into.addNull();
        } else {
          into.addCopy(value, 0, value.length);
        }
      }
    }

    private void spell(int position, int[] rows, int from, int to, Cells into) {
      try (Cells cells = new Cells(own.field(position).type(), allocator)) {
        batch.read(new int[] {position}, rows, from, to, new Cells[] {cells});
        for (int row = 0; row < cells.size(); row++) {
          Values.add(into, Values.text(cells, row));
        }
      }
    }

    @Override
    public void readRaw(int first, int last, Cells into) {
      batch.readRaw(first, last, into);
    }

    @Override
    public String locate(int row) {
      String place = batch.locate(row);
      return place == null ? name : name + ", " + place;
    }

    @Override
    public void close() {
      batch.close();
    }
  }
}
