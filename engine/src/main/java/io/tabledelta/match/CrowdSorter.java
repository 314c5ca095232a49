package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Sorts rows by their values, which it copies off the heap as strings that sort as they do. */
final class CrowdSorter implements AutoCloseable {
  /** A row, with bytes that are equal just where its chosen cells are identical. */
  record Member(int id, long address, int length) implements Comparable<Member> {
    int compareValues(Member other) {
      return Memory.compare(address, length, other.address, other.length);
    }

    @Override
    public int compareTo(Member other) {
      int order = compareValues(other);
      return order != 0 ? order : Integer.compare(id, other.id);
    }
  }

  private final Region region;

  CrowdSorter(Allocator allocator) {
    this.region = new Region(allocator);
  }

  /** Sorts rows by the cells that {@code columns} reads from them, and then by their position. */
  List<Member> sort(Selection selection, int[] ids, Function<Selection, Cells[]> columns) {
    List<Member> members = new ArrayList<>(ids.length);
    for (int from = 0; from < ids.length; from += Batch.MAX_ROWS) {
      selection.clear();
      for (int i = from; i < Math.min(ids.length, from + Batch.MAX_ROWS); i++) {
        selection.add(ids[i]);
      }
      Cells[] cells = columns.apply(selection);
      for (int row = 0; row < selection.size; row++) {
        members.add(encode(selection.ids[row], cells, row));
      }
    }
    members.sort(null);
    return members;
  }

  private Member encode(int id, Cells[] columns, int row) {
    long room = 0;
    for (Cells cells : columns) {
      room += 2 + Long.BYTES + Math.max(cells.length(row), 0);
    }
    long start = region.allocate(room + (long) Integer.BYTES * columns.length);
    long next = start;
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
    return new Member(id, start, Math.toIntExact(next - start));
  }

  private static long sortable(long word, ColumnType type) {
    boolean reversed = word < 0 && type.kind().isFloating();
    return reversed ? ~word : word ^ Long.MIN_VALUE;
  }

  /** Forgets every member. */
  void reset() {
    region.reset();
  }

  @Override
  public void close() {
    region.close();
  }
}
