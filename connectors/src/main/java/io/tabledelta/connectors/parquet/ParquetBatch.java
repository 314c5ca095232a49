package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Undecoded;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some neighbouring rows of a row group. Their pages are decoded when first read. */
final class ParquetBatch implements Batch {
  private final ParquetFile file;
  private final long first;
  private final int size;
  private final @Nullable Chunk[] flat;
  private final Map<Integer, NestedRows> nested;
  private volatile boolean isReleased;

  /**
   * The rows from {@code first} of their row group on.
   *
   * @param flat the row group's chunks, by column
   * @param nested the rows of each nested column, packed beforehand
   */
  ParquetBatch(
      ParquetFile file,
      long first,
      int size,
      @Nullable Chunk[] flat,
      Map<Integer, NestedRows> nested) {
    this.file = file;
    this.first = first;
    this.size = size;
    this.flat = flat;
    this.nested = nested;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    wake();
    if (columns.length > 1 && to - from == 1) {
      Prefetch.row(flat, columns, first + rows[from]);
    } else if (columns.length > 1 && to > from) {
      prepare(columns, first + rows[from]);
    }
    for (int i = 0; i < columns.length; i++) {
      Chunk chunk = flat[columns[i]];
      try {
        if (chunk != null) {
          chunk.read(first, size, rows, from, to, into[i], false);
        } else {
          NestedRows packed = Objects.requireNonNull(nested.get(columns[i]));
          packed.readBytes(rows, from, to, into[i]);
          packed.spell(into[i], into[i].size() - (to - from));
        }
      } catch (MalformedException e) {
        throw file.faultIn(columns[i], e);
      }
    }
  }

  /** Threads that want the same pages share them out, instead of queueing behind one of them. */
  private void prepare(int[] columns, long row) {
    for (int column : columns) {
      Chunk chunk = flat[column];
      if (chunk != null) {
        chunk.pageAt(row).prepare();
      }
    }
  }

  @Override
  public @Nullable Undecoded undecoded(int column) {
    wake();
    Chunk chunk = flat[column];
    return chunk == null ? nested.get(column) : new Stored(file, column, chunk, first, size);
  }

  /** Where it may give up, it does so at a damaged page: reading the cells will then say which. */
  private record Stored(ParquetFile file, int column, Chunk chunk, long first, int size)
      implements Undecoded {
    @Override
    public @Nullable Batch readCodes(int[] codes) {
      try {
        return chunk.readCodes(first, size, codes);
      } catch (MalformedException _) {
        return null;
      }
    }

    @Override
    public int listPresent(int most, int[] rows) {
      try {
        return chunk.listPresent(first, size, most, rows);
      } catch (MalformedException _) {
        return -1;
      }
    }

    @Override
    public @Nullable String storage() {
      return chunk.leaf().isSpelled() ? chunk.leaf().storage() : null;
    }

    @Override
    public void readBytes(int[] rows, int from, int to, Cells into) {
      try {
        chunk.read(first, size, rows, from, to, into, true);
      } catch (MalformedException e) {
        throw file.faultIn(column, e);
      }
    }

    @Override
    public void spell(Cells bytes, int first) {
      chunk.leaf().convert(bytes, first);
    }

    @Override
    public boolean markUnlike(int row, Undecoded other, int otherRow, int count, boolean[] unlike) {
      try {
        return other instanceof Stored theirs
            && chunk.markUnlike(
                first + row, theirs.chunk, theirs.first + otherRow, count, unlike, row);
      } catch (MalformedException _) {
        return false;
      }
    }
  }

  private void wake() {
    if (isReleased) {
      setReleased(false);
    }
  }

  @Override
  public void release() {
    setReleased(true);
  }

  private synchronized void setReleased(boolean released) {
    for (Chunk chunk : flat) {
      if (chunk != null) {
        chunk.setReleased(first, file.batchRows(), released);
      }
    }
    isReleased = released;
  }

  @Override
  public void close() {
    release();
    nested.values().forEach(NestedRows::close);
  }
}
