package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.jdbc.sql.Scan;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.Objects;

/**
 * Rows as binary COPY sent them, decoded only on request. The block holds each row's offset and
 * then the rows, in which every field is a big-endian length (-1 for NULL) and that many bytes.
 */
final class CopyBatch implements Batch {
  private final Block block;
  private final int size;
  private final int[] scanned;
  private final CopyDecoder decoder;

  CopyBatch(byte[] rows, int[] starts, int size, Scan scan, CopyDecoder decoder) {
    // A value is read as a whole word, which may reach past the last.
    this.block = scan.run().allocator().allocateUncleared(4L * size + starts[size] + Long.BYTES);
    this.size = size;
    this.scanned = scan.columns();
    this.decoder = decoder;
    for (int row = 0; row < size; row++) {
      Memory.putInt(block.address() + 4L * row, 4 * size + starts[row]);
    }
    Memory.copy(rows, 0, block.address() + 4L * size, starts[size]);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
    int[] fields = new int[columns.length];
    int last = -1;
    for (int c = 0; c < columns.length; c++) {
      fields[c] = field(columns[c]);
      last = Math.max(last, fields[c]);
    }
    long[] addresses = new long[last + 1];
    int[] lengths = new int[last + 1];
    for (int i = from; i < to; i++) {
      long next = start(rows[i]);
      for (int field = 0; field <= last; field++) {
        lengths[field] = length(next);
        addresses[field] = lengths[field] < 0 ? 0 : next + Integer.BYTES;
        next = skip(next);
      }
      for (int c = 0; c < fields.length; c++) {
        into[c].addView(addresses[fields[c]], lengths[fields[c]]);
      }
    }
    for (int c = 0; c < fields.length; c++) {
      decoder.decode(fields[c], into[c], into[c].size() - (to - from));
    }
  }

  @Override
  public void readRaw(int first, int last, Cells into) {
    int firstField = field(first);
    int lastField = field(last);
    for (int row = 0; row < size; row++) {
      long start = start(row);
      for (int field = 0; field < firstField; field++) {
        start = skip(start);
      }
      long end = start;
      for (int field = firstField; field <= lastField; field++) {
        end = skip(end);
      }
      into.addView(start, (int) (end - start));
    }
  }

  private int field(int column) {
    return Objects.checkIndex(Arrays.binarySearch(scanned, column), scanned.length);
  }

  private long start(int row) {
    return block.address() + Memory.getInt(block.address() + 4L * row);
  }

  private static int length(long field) {
    return Integer.reverseBytes(Memory.getInt(field));
  }

  private static long skip(long field) {
    return field + Integer.BYTES + Math.max(length(field), 0);
  }

  @Override
  public void close() {
    block.close();
  }
}
