package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.memory.Memory;

/** Decodes integers stored as blocks of bit-packed differences. */
final class Deltas {
  private static final String FAULT = "a page's differences are malformed";

  private Deltas() {}

  /** Writes {@code count} integers of {@code width} bytes, and leaves {@code in} after them. */
  static void unpack(Bytes in, int count, long to, int width) {
    long blockSize = in.varint();
    long parts = in.varint();
    require(in.varint() == count, FAULT);
    require(parts > 0 && blockSize <= Integer.MAX_VALUE && blockSize >= parts, FAULT);
    int partSize = (int) (blockSize / parts);
    require(partSize % 8 == 0, FAULT);
    long value = in.zigzag();
    Memory.putLong(to, value);
    for (int done = 1; done < count; ) {
      long least = in.zigzag();
      long widths = in.take(parts);
      for (int part = 0; part < parts && done < count; part++) {
        int bits = Memory.getByte(widths + part);
        require(bits >= 0 && bits <= Long.SIZE, FAULT);
        int length = Math.min(partSize, count - done);
        long from = in.take(((long) length * bits + 7) / 8);
        // Some writers leave out the padding of the last part.
        in.take(Math.min(in.remaining(), (long) (partSize - length) * bits / 8));
        value = sum(value, least, from, bits, length, to + (long) width * done, width);
        done += length;
      }
    }
  }

  /** Writes a whole word for each value; the next overwrites what is too much. */
  private static long sum(
      long value, long least, long from, int bits, int count, long to, int width) {
    long mask = bits == Long.SIZE ? -1 : (1L << bits) - 1;
    for (long bit = 0, end = to + (long) width * count; to < end; to += width, bit += bits) {
      long packed = Memory.getLong(from + (bit >>> 3)) >>> (bit & 7);
      if ((bit & 7) + bits > Long.SIZE) {
        packed |= (long) Memory.getByte(from + (bit >>> 3) + 8) << -(bit & 7);
      }
      value += least + (packed & mask);
      Memory.putLong(to, value);
    }
    return value;
  }
}
