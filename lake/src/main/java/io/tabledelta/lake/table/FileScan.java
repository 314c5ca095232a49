package io.tabledelta.lake.table;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.Undecoded;
import io.tabledelta.lake.table.FileReader.Stretch;
import io.tabledelta.memory.Allocator;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One scan of a data file. A column is not touched, nor fetched, until its cells are asked for; and
 * rows that are compared with themselves, in another version of the table, are never asked for.
 */
final class FileScan {
  private final FileReader reader;
  private final int[] wanted;
  private final Allocator allocator;

  /** For each column of the table, the Parquet reader's batches that have it. */
  private final AtomicReferenceArray<@Nullable List<Batch>> opened;

  private final List<List<Batch>> scans = new CopyOnWriteArrayList<>();

  FileScan(FileReader reader, int[] wanted, Allocator allocator) {
    this.reader = reader;
    this.wanted = wanted;
    this.allocator = allocator;
    this.opened = new AtomicReferenceArray<>(reader.width());
  }

  Batch batch(Stretch stretch) {
    return new LiveRows(stretch);
  }

  /** The batches that have a column. If it must be opened, so are {@code others}. */
  private List<Batch> batchesOf(int column, int[] others) {
    if (opened.get(column) == null) {
      open(column, others);
    }
    return Objects.requireNonNull(opened.get(column));
  }

  private synchronized void open(int needed, int[] others) {
    if (opened.get(needed) != null) {
      return;
    }
    int[] columns =
        IntStream.of(Schema.union(new int[] {needed}, others))
            .filter(column -> opened.get(column) == null && reader.column(column).position() >= 0)
            .toArray();
    List<Batch> batches =
        reader.scan(IntStream.of(columns).map(c -> reader.column(c).position()).toArray());
    scans.add(batches);
    IntStream.of(columns).forEach(column -> opened.set(column, batches));
  }

  private final class LiveRows implements Batch {
    private final int number;
    private final int firstRow;
    private final int size;
    private final int @Nullable [] live;

    LiveRows(Stretch stretch) {
      this.number = stretch.number();
      this.firstRow = stretch.firstRow();
      this.size = stretch.size();
      this.live = stretch.live();
    }

    @Override
    public int size() {
      return size;
    }

    private int storedRow(int row) {
      return live == null ? row : live[row];
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      if (live == null) {
        readStored(columns, rows, from, to, into);
      } else {
        int[] stored = new int[to - from];
        Arrays.setAll(stored, i -> storedRow(rows[from + i]));
        readStored(columns, stored, 0, stored.length, into);
      }
    }

    private void readStored(int[] columns, int[] rows, int from, int to, Cells[] into) {
      for (int i = 0, end; i < columns.length; i = end) {
        FileColumn column = reader.column(columns[i]);
        end = i + 1;
        if (column.position() < 0) {
          column.addConstants(to - from, into[i]);
          continue;
        }
        Batch batch = stored(columns[i], columns);
        if (!column.isStoredAsItIs()) {
          try (Cells stored = new Cells(column.storedType(), allocator)) {
            batch.read(new int[] {column.position()}, rows, from, to, new Cells[] {stored});
            column.addConverted(stored, into[i]);
          }
          continue;
        }
        // Parquet reads several columns faster than each alone.
        while (end < columns.length
            && reader.column(columns[end]).isStoredAsItIs()
            && stored(columns[end], columns).equals(batch)) {
          end++;
        }
        int[] positions = Arrays.copyOfRange(columns, i, end);
        Arrays.setAll(positions, c -> reader.column(positions[c]).position());
        batch.read(positions, rows, from, to, Arrays.copyOfRange(into, i, end));
      }
    }

    private Batch stored(int column, int[] others) {
      return batchesOf(column, others).get(number);
    }

    @Override
    public Undecoded undecoded(int column) {
      return new LiveColumn(this, reader, column);
    }

    /** The Parquet reader's view of a column, where its rows and type are the table's. */
    @Nullable Undecoded parquet(int column, boolean opensAll) {
      FileColumn own = reader.column(column);
      return live == null && own.isStoredAsItIs() && own.storedType().equals(own.column().type())
          ? stored(column, opensAll ? wanted : new int[0]).undecoded(own.position())
          : null;
    }

    boolean hasSameRows(int row, LiveRows other, int otherRow, int count) {
      if (live != null && other.live != null) {
        return number == other.number
            && Arrays.equals(live, row, row + count, other.live, otherRow, otherRow + count);
      }
      // One side has no gaps, so the ends tell.
      return number == other.number
          && storedRow(row) == other.storedRow(otherRow)
          && storedRow(row + count - 1) == other.storedRow(otherRow + count - 1);
    }

    @Override
    public String locate(int row) {
      return reader.path().getFileName() + ", row " + (firstRow + storedRow(row) + 1);
    }

    @Override
    public void release() {
      scans.forEach(batches -> batches.get(number).release());
    }

    @Override
    public void close() {
      scans.forEach(batches -> batches.get(number).close());
    }
  }

  private record LiveColumn(LiveRows rows, FileReader reader, int column) implements Undecoded {
    @Override
    public boolean isSame(int row, Undecoded other, int otherRow, int count) {
      return other instanceof LiveColumn theirs
          && reader.path().equals(theirs.reader.path())
          && reader.column(column).readsLike(theirs.reader.column(theirs.column))
          && rows.hasSameRows(row, theirs.rows, otherRow, count);
    }

    @Override
    public boolean markUnlike(int row, Undecoded other, int otherRow, int count, boolean[] unlike) {
      if (isSame(row, other, otherRow, count)) {
        return true;
      }
      Undecoded ours = rows.parquet(column, true);
      Undecoded theirs =
          other instanceof LiveColumn stored ? stored.rows.parquet(stored.column, true) : other;
      return ours != null
          && theirs != null
          && ours.markUnlike(row, theirs, otherRow, count, unlike);
    }

    @Override
    public @Nullable Batch readCodes(int[] codes) {
      Undecoded stored = rows.parquet(column, false);
      return stored == null ? null : stored.readCodes(codes);
    }

    @Override
    public int listPresent(int most, int[] rows) {
      Undecoded stored = this.rows.parquet(column, false);
      return stored == null ? -1 : stored.listPresent(most, rows);
    }

    @Override
    public @Nullable String storage() {
      Undecoded stored = rows.parquet(column, false);
      return stored == null ? null : stored.storage();
    }

    @Override
    public void readBytes(int[] rows, int from, int to, Cells into) {
      Objects.requireNonNull(this.rows.parquet(column, false)).readBytes(rows, from, to, into);
    }

    @Override
    public void spell(Cells bytes, int first) {
      Objects.requireNonNull(rows.parquet(column, false)).spell(bytes, first);
    }
  }
}
