package io.tabledelta.change;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.spi.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Up to eight sets of rows, as a bit each in a byte for every row of both sides. A pair is marked
 * on its new row. Threads may mark different rows at once, until {@link #finish}.
 */
public final class RowMarks implements AutoCloseable {
  /** About the most cells of one side in a range, so that wide tables come in fewer rows. */
  private static final int RANGE_CELLS = 1 << 16;

  private static final ChangeKind[] KINDS = ChangeKind.values();

  private final Region region;
  private final int width;
  private final int newBatches;

  /** The new side's batches, and then the old side's. */
  private final Marks[] marks;

  /** For each batch, how many of its rows have each bit. */
  private final int[][] counts;

  /** Starts with no row marked. */
  public RowMarks(TableRows older, TableRows newer, Allocator allocator) {
    this.region = new Region(allocator);
    this.width = Math.max(older.input.schema().size(), newer.input.schema().size());
    this.newBatches = newer.batches().size();
    this.marks =
        Stream.concat(newer.batches().stream(), older.batches().stream())
            .map(batch -> Marks.allocate(batch.size(), region))
            .toArray(Marks[]::new);
    this.counts = new int[marks.length][];
  }

  private RowMarks(RowMarks compared, int oldBatches, int newBatches) {
    this.region = compared.region;
    this.width = compared.width;
    this.newBatches = newBatches;
    this.marks = new Marks[newBatches + oldBatches];
    this.counts = new int[marks.length][];
  }

  /** These finished marks of the streams, among batches whose rows are all Unchanged. */
  RowMarks splice(SplicedRows older, SplicedRows newer) {
    RowMarks whole =
        new RowMarks(this, older.comparedPositions.length, newer.comparedPositions.length);
    whole.take(this, false, newer);
    whole.take(this, true, older);
    return whole;
  }

  /** Batches that were left out, and have one size, share their marks. */
  private void take(RowMarks compared, boolean isOld, SplicedRows side) {
    Map<Integer, Integer> firstOfSize = new HashMap<>();
    List<Batch> batches = side.batches();
    for (int position = 0; position < batches.size(); position++) {
      int batch = index(isOld, position);
      int size = batches.get(position).size();
      int from = side.comparedPositions[position];
      if (from != TableRows.NONE) {
        share(batch, compared, compared.index(isOld, from));
      } else if (firstOfSize.containsKey(size)) {
        share(batch, this, firstOfSize.get(size));
      } else {
        firstOfSize.put(size, batch);
        marks[batch] = Marks.allocate(size, region);
        marks[batch].fill(of(isOld ? null : ChangeKind.UNCHANGED));
        counts[batch] = marks[batch].countEachBit();
      }
    }
  }

  private void share(int batch, RowMarks other, int otherBatch) {
    marks[batch] = other.marks[otherBatch];
    counts[batch] = other.counts[otherBatch];
  }

  /** The mark of a stream, or of none. */
  public static int of(@Nullable ChangeKind kind) {
    return kind == null ? 0 : 1 << kind.ordinal();
  }

  /** The stream of a mark; null for none. */
  public static @Nullable ChangeKind kindOf(int mark) {
    return mark == 0 ? null : KINDS[Integer.numberOfTrailingZeros(mark)];
  }

  public Marks batch(boolean isOld, int position) {
    return marks[index(isOld, position)];
  }

  private int index(boolean isOld, int position) {
    return isOld ? newBatches + position : position;
  }

  int get(boolean isOld, int id) {
    return batch(isOld, TableRows.batchOf(id)).get(TableRows.rowOf(id));
  }

  public void set(boolean isOld, int id, int mark) {
    batch(isOld, TableRows.batchOf(id)).set(TableRows.rowOf(id), mark);
  }

  /** Marks one of the rows that a cursor holds. */
  public void set(ChangeCursor rows, int row, int mark) {
    set(!rows.hasNew(row), rows.id(row), mark);
  }

  void copyFrom(RowMarks other) {
    for (int batch = 0; batch < marks.length; batch++) {
      Memory.copy(other.marks[batch].address(), marks[batch].address(), marks[batch].size());
    }
  }

  /** Ends the marking. Only then can rows be counted, or cut into ranges. */
  public RowMarks finish(Run run) {
    run.workers()
        .forEachInRanges(marks.length, () -> batch -> counts[batch] = marks[batch].countEachBit());
    return this;
  }

  /** How many rows have one of these marks, which no row may have two of. */
  public long count(int wanted) {
    return IntStream.range(0, marks.length).mapToLong(batch -> count(batch, wanted)).sum();
  }

  private int count(int batch, int wanted) {
    int count = 0;
    for (int bits = wanted; bits != 0; bits &= bits - 1) {
      count += counts[batch][Integer.numberOfTrailingZeros(bits)];
    }
    return count;
  }

  /** Those rows: first the ones with a new side in its order, then the others in theirs. */
  public List<RowRange> ranges(int wanted, int mostRows) {
    int most = Math.clamp(RANGE_CELLS / width, 1, mostRows);
    List<RowRange> ranges = new ArrayList<>();
    cut(false, wanted, most, ranges);
    cut(true, wanted, most, ranges);
    return ranges;
  }

  /** Cuts a side between its batches, and inside only those that have too many rows. */
  private void cut(boolean isOld, int wanted, int most, List<RowRange> into) {
    int first = isOld ? newBatches : 0;
    int end = isOld ? marks.length : newBatches;
    for (int next = first; next < end; ) {
      int batch = next++;
      int row = 0;
      int rows = count(batch, wanted);
      for (; rows > most; rows -= most) {
        add(wanted, isOld, TableRows.id(batch - first, row), most, into);
        row = marks[batch].skip(row, wanted, most);
      }
      while (next < end && rows + count(next, wanted) <= most) {
        rows += count(next++, wanted);
      }
      if (rows > 0) {
        add(wanted, isOld, TableRows.id(batch - first, row), rows, into);
      }
    }
  }

  private void add(int wanted, boolean isOld, int firstId, int rows, List<RowRange> into) {
    long before = into.isEmpty() ? 0 : into.getLast().before() + into.getLast().rows();
    into.add(new RowRange(this, wanted, isOld, firstId, rows, before));
  }

  @Override
  public void close() {
    region.close();
  }
}
