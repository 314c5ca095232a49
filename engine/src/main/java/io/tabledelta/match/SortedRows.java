package io.tabledelta.match;

import io.tabledelta.bind.Rules;
import io.tabledelta.change.Selection;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.LongList;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Rows of one side in the order of some of their cells, and then of their position. Each is copied
 * off the heap as its id, a length, and bytes that sort as those cells do. For one thread.
 */
final class SortedRows {
  private static final int HEADER = 2 * Integer.BYTES;

  /** So many records stay in the cache, and are compared whole. */
  private static final int FEW = 64;

  /** Records that agree in so many bytes are compared whole too. */
  private static final int LONGEST_PREFIX = 128;

  private final Selection selection;
  private final Region region;

  /** The records' addresses, as they were made. */
  private final LongList unsorted;

  /**
   * The same in order. While it is sorted, each is four bytes of a record and its index instead.
   */
  private final LongList records;

  /** The records before this one have been asked for. */
  private int touched;

  SortedRows(Selection selection, Allocator allocator) {
    this.selection = selection;
    this.region = new Region(allocator);
    this.unsorted = new LongList(allocator);
    this.records = new LongList(allocator);
  }

  /** Reads one side's cells in the form that they share with the other's. */
  static Function<Selection, Cells[]> common(Rules rules, boolean isOld) {
    return selection -> {
      Cells[] cells = selection.read(rules.columns(isOld));
      Arrays.setAll(cells, pair -> rules.common(pair, isOld, cells[pair]));
      return cells;
    };
  }

  /** Becomes these rows, sorted by the cells that {@code columns} reads from them. */
  SortedRows sort(Ids ids, Function<Selection, Cells[]> columns) {
    region.reset();
    unsorted.clear();
    records.clear();
    for (int from = 0; from < ids.size(); from += Batch.MAX_ROWS) {
      selection.clear();
      ids.slice(from, Math.min(ids.size(), from + Batch.MAX_ROWS)).forEach(selection::add);
      Cells[] cells = columns.apply(selection);
      for (int row = 0; row < selection.size; row++) {
        records.add(unsorted.size());
        unsorted.add(encode(selection.ids[row], cells, row));
      }
    }
    touched = 0;
    sort(0, records.size(), 0);
    return this;
  }

  /**
   * Sorts records that agree up to an offset by their next four bytes, and then each run of equal
   * ones. So a comparison does not wait for memory.
   */
  private void sort(int from, int to, int offset) {
    if (to - from <= FEW || offset == LONGEST_PREFIX || !takeBytes(from, to, offset)) {
      sortWhole(from, to);
      return;
    }
    records.sortByHighHalf(from, to);
    for (int start = from, end = from; start < to; start = end) {
      long bytes = records.get(start) >>> Integer.SIZE;
      while (end < to && records.get(end) >>> Integer.SIZE == bytes) {
        end++;
      }
      sort(start, end, offset + Integer.BYTES);
    }
  }

  /** Puts each record's bytes at an offset beside its index. False if none is that long. */
  private boolean takeBytes(int from, int to, int offset) {
    boolean hasBytes = false;
    for (int i = from; i < to; i++) {
      int index = (int) records.get(i);
      long record = unsorted.get(index);
      int length = Math.min(length(record) - offset, Integer.BYTES);
      long bytes = length > 0 ? Memory.getPrefix(record + HEADER + offset, length) : 0;
      records.set(i, Long.reverseBytes(bytes) | index);
      hasBytes |= length > 0;
    }
    return hasBytes;
  }

  private void sortWhole(int from, int to) {
    for (int i = from; i < to; i++) {
      records.set(i, unsorted.get((int) records.get(i)));
    }
    records.sort(
        from,
        to,
        (left, right) -> {
          int order = compare(left, right);
          return order != 0 ? order : Integer.compare(Memory.getInt(left), Memory.getInt(right));
        });
  }

  boolean isAllOneValue() {
    return records.size() == 0 || endOfValue(0, records.get(0)) == records.size();
  }

  /** Walks both in order, and hands over the rows that each has of every value. */
  void forEachValue(SortedRows other, BiConsumer<Ids, Ids> action) {
    for (int i = 0, j = 0; i < records.size() || j < other.records.size(); ) {
      boolean oursFirst =
          j == other.records.size()
              || (i < records.size() && compare(records.get(i), other.records.get(j)) <= 0);
      long least = oursFirst ? records.get(i) : other.records.get(j);
      Ids ours = ids(i, endOfValue(i, least));
      Ids theirs = other.ids(j, other.endOfValue(j, least));
      action.accept(ours, theirs);
      i += ours.size();
      j += theirs.size();
    }
  }

  private Ids ids(int from, int to) {
    return new Ids(to - from, index -> Memory.getInt(records.get(from + index)));
  }

  private int endOfValue(int from, long value) {
    int to = from;
    for (; to < records.size(); to++) {
      if (to >= touched) {
        touched = Math.min(to + FEW, records.size());
        touch(to, touched);
      }
      if (compare(records.get(to), value) != 0) {
        break;
      }
    }
    return to;
  }

  /** Asks for some records all at once, so that their cache misses overlap. */
  private void touch(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += Memory.getByte(records.get(i));
    }
    for (int i = from; i < to; i++) {
      sum += Memory.touch(records.get(i) + HEADER, length(records.get(i)));
    }
    Memory.consume(sum);
  }

  private static int length(long record) {
    return Memory.getInt(record + Integer.BYTES);
  }

  private static int compare(long left, long right) {
    return Memory.compare(left + HEADER, length(left), right + HEADER, length(right));
  }

  private long encode(int id, Cells[] columns, int row) {
    long room = HEADER;
    for (Cells cells : columns) {
      room +=
          2 + Integer.BYTES + (cells.type().isWord() ? Long.BYTES : Math.max(cells.length(row), 0));
    }
    long start = region.allocate(room);
    Memory.putInt(start, id);
    Memory.putInt(start + Integer.BYTES, Math.toIntExact(room - HEADER));
    long next = start + HEADER;
    for (Cells cells : columns) {
      Memory.putByte(next++, (byte) (cells.isNull(row) ? 0 : 1));
      if (cells.type().isWord()) {
        Memory.putLong(next, Long.reverseBytes(sortable(cells.word(row), cells.type())));
        next += Long.BYTES;
      } else if (cells.length(row) > 0) {
        Memory.copy(cells.address(row), next, cells.length(row));
        next += cells.length(row);
      }
      Memory.putByte(next++, (byte) 0);
    }
    // Bytes may hold zeros themselves, so the lengths settle what the ends leave open.
    for (Cells cells : columns) {
      Memory.putInt(next, cells.length(row));
      next += Integer.BYTES;
    }
    return start;
  }

  private static long sortable(long word, ColumnType type) {
    boolean reversed = word < 0 && type.kind().isFloating();
    return reversed ? ~word : word ^ Long.MIN_VALUE;
  }
}
