package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Conversion;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows of a row group, read from the pages that it holds. */
final class ParquetBatch implements Batch {
  /** One column of a batch. */
  interface Part {
    void read(int[] rows, int from, int to, Cells into);

    void release();
  }

  private final ParquetFile file;
  private final int size;
  private final @Nullable Part[] parts;
  private boolean closed;

  ParquetBatch(ParquetFile file, int size, @Nullable Part[] parts) {
    this.file = file;
    this.size = size;
    this.parts = parts;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    for (int i = 0; i < columns.length; i++) {
      try {
        Objects.requireNonNull(parts[columns[i]]).read(rows, from, to, into[i]);
      } catch (MalformedException e) {
        throw file.faultIn(columns[i], e);
      }
    }
  }

  @Override
  public synchronized void close() {
    for (Part part : parts) {
      if (part != null && !closed) {
        part.release();
      }
    }
    closed = true;
  }

  /** A flat column from row {@code first} of its row group on, in pages that are held for it. */
  record Flat(Page[] pages, long first, Conversion conversion) implements Part {
    @Override
    public void read(int[] rows, int from, int to, Cells into) {
      int start = into.size();
      if (pages.length == 1) {
        pages[0].read((int) (first - pages[0].first()), rows, from, to, into);
      } else {
        readAcrossPages(rows, from, to, into);
      }
      conversion.apply(into, start);
    }

    private void readAcrossPages(int[] rows, int from, int to, Cells into) {
      for (int index = 0, end; from < to; from = end) {
        while (first + rows[from] < pages[index].first()) {
          index--;
        }
        while (first + rows[from] >= pages[index].end()) {
          index++;
        }
        long low = pages[index].first() - first;
        long high = pages[index].end() - first;
        end = from + 1;
        while (end < to && rows[end] >= low && rows[end] < high) {
          end++;
        }
        pages[index].read((int) -low, rows, from, end, into);
      }
    }

    @Override
    public void release() {
      for (Page page : pages) {
        page.release();
      }
    }
  }

  /** A nested column, put together beforehand as the only column of a batch. */
  record Assembled(Batch json) implements Part {
    private static final int[] ONLY = {0};

    @Override
    public void read(int[] rows, int from, int to, Cells into) {
      json.read(ONLY, rows, from, to, new Cells[] {into});
    }

    @Override
    public void release() {
      json.close();
    }
  }
}
