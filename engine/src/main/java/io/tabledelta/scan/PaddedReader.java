package io.tabledelta.scan;

import io.tabledelta.column.Batch;
import io.tabledelta.column.BatchView;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.spi.Spellings;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Notation;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table with the columns that a load is adding to it, which are NULL.
 *
 * @param reader null for a table that does not exist yet, and so has no rows
 * @param ownColumns how many of the schema's first columns the reader has
 */
public record PaddedReader(@Nullable TableReader reader, Schema schema, int ownColumns)
    implements TableReader {
  @Override
  public List<Split> splits(int[] columns) {
    return reader == null
        ? List.of()
        : reader.splits(IntStream.of(columns).filter(c -> c < ownColumns).toArray()).stream()
            .<Split>map(
                split -> to -> split.scan(batch -> to.accept(new Padded(batch, ownColumns))))
            .toList();
  }

  @Override
  public Notation notation() {
    return reader == null ? Notation.UNKNOWN : reader.notation();
  }

  @Override
  public @Nullable Spellings spellings() {
    return reader == null ? null : reader.spellings();
  }

  @Override
  public long estimatedRows() {
    return reader == null ? 0 : reader.estimatedRows();
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }

  private record Padded(Batch batch, int ownColumns) implements BatchView {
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
            if (column < ownColumns) {
              return column;
            }
            cells.addNulls(to - from);
            return FILLED;
          });
    }

    @Override
    public void readRaw(int first, int last, Cells into) {
      batch.readRaw(first, last, into);
    }
  }
}
