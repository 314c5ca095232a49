package io.tabledelta.spark;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.memory.Memory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Whole rows, one after another, so that each can go its own way. A record is its length and its
 * origin (an int each), its key's hash, and then a row in the layout of Spark's {@link UnsafeRow}:
 * a bit for each NULL, a word for each column, and the bytes that some of those words point to.
 */
final class Records {
  private static final int ORIGIN = 4;
  private static final int HASH = 8;
  private static final int HEADER = 16;

  private Records() {}

  static void add(Cells[] columns, int row, int origin, long keyHash, Buffer into) {
    int words = UnsafeRow.calculateBitSetWidthInBytes(columns.length);
    int free = words + columns.length * Long.BYTES;
    long length = HEADER + (long) free;
    for (Cells cells : columns) {
      length += padded(cells.length(row));
    }
    int start = into.reserve(length);
    into.put(start, length | (long) origin << Integer.SIZE);
    into.put(start + HASH, keyHash);
    start += HEADER;
    long nulls = 0;
    for (int c = 0; c < columns.length; c++) {
      int bytes = columns[c].length(row);
      long word = columns[c].word(row);
      if (bytes == Cells.NULL) {
        nulls |= 1L << c;
      } else if (bytes > 0 || !columns[c].type().isWord()) {
        into.put(start + free, word, bytes);
        word = (long) free << Integer.SIZE | bytes;
        free += padded(bytes);
      }
      into.put(start + words + c * Long.BYTES, word);
      if (c % Long.SIZE == Long.SIZE - 1 || c == columns.length - 1) {
        into.put(start + c / Long.SIZE * Long.BYTES, nulls);
        nulls = 0;
      }
    }
  }

  /** A NULL's length comes to nothing. */
  private static int padded(int length) {
    return (length + 7) & -8;
  }

  /** Rows that go to no other partition. */
  static Parcel pack(Rows rows) {
    Buffer buffer = new Buffer();
    for (int row = 0; row < rows.size(); row++) {
      add(rows.columns(), row, 0, 0, buffer);
    }
    return buffer.seal(0, true, 0);
  }

  /** A parcel's rows for Spark, with no copy. */
  static Iterator<InternalRow> unpack(Parcel parcel, int columns) {
    List<InternalRow> rows = new ArrayList<>();
    for (int at = 0; at < parcel.bytes().length; ) {
      int length = (int) parcel.word(at / Long.BYTES);
      UnsafeRow row = new UnsafeRow(columns);
      row.pointTo(parcel.bytes(), Platform.BYTE_ARRAY_OFFSET + (long) at + HEADER, length - HEADER);
      rows.add(row);
      at += length;
    }
    return rows.iterator();
  }

  static int length(long record) {
    return Memory.getInt(record);
  }

  /** An order that owes nothing to how the records arrived. */
  static int compare(long left, long right) {
    int order = Long.compare(Memory.getLong(left + HASH), Memory.getLong(right + HASH));
    return order != 0
        ? order
        : Memory.compare(
            left + HEADER, length(left) - HEADER, right + HEADER, length(right) - HEADER);
  }

  /** The records at some addresses, as the engine reads them. */
  record InMemory(long[] addresses, int width) implements Batch {
    @Override
    public int size() {
      return addresses.length;
    }

    /** Goes row by row, so that each record is fetched once. */
    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      int words = UnsafeRow.calculateBitSetWidthInBytes(width);
      boolean[] isWord = new boolean[columns.length];
      for (int i = 0; i < columns.length; i++) {
        isWord[i] = into[i].type().isWord();
      }
      for (int at = from; at < to; at++) {
        long row = addresses[rows[at]] + HEADER;
        for (int i = 0; i < columns.length; i++) {
          int column = columns[i];
          long word = Memory.getLong(row + words + (long) column * Long.BYTES);
          if ((Memory.getByte(row + column / Byte.SIZE) >> (column % Byte.SIZE) & 1) != 0) {
            into[i].addNull();
          } else if (isWord[i]) {
            into[i].addWord(word);
          } else {
            into[i].addView(row + (word >>> Integer.SIZE), (int) word);
          }
        }
      }
    }

    @Override
    public String locate(int row) {
      return "input partition " + Memory.getInt(addresses[row] + ORIGIN);
    }
  }
}
