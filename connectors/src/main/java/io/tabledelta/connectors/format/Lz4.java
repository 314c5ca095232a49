package io.tabledelta.connectors.format;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Memory;

/**
 * Expands LZ4. Arrow's frames have blocks that refer to each other, which lz4-java refuses and
 * Commons Compress takes minutes over. A word may overhang the end of the input or the output.
 */
final class Lz4 {
  private static final int FRAME_MAGIC = 0x184D_2204;
  private static final int HAS_CONTENT_SIZE = 8;
  private static final int HAS_BLOCK_CHECKSUMS = 16;
  private static final int LONG_LENGTH = 15;
  private static final int SHORTEST_MATCH = 4;
  private static final String FAULT = "LZ4 data is malformed";

  private final long start;
  private final long end;
  private long next;

  Lz4(long to, int size) {
    this.start = to;
    this.end = to + size;
    this.next = to;
  }

  boolean isFull() {
    return next == end;
  }

  Lz4 frame(Bytes in) {
    MalformedException.require(Memory.getInt(in.take(Integer.BYTES)) == FRAME_MAGIC, FAULT);
    int flags = in.unsignedByte();
    in.take((flags & HAS_CONTENT_SIZE) == 0 ? 2 : 2 + Long.BYTES);
    for (int size; (size = Memory.getInt(in.take(Integer.BYTES))) != 0; ) {
      if (size < 0) {
        literal(in, size & Integer.MAX_VALUE);
      } else {
        block(in.slice(size));
      }
      in.take((flags & HAS_BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES);
    }
    return this;
  }

  /** Hadoop puts two sizes before each block. Some writers gave its name to one bare block. */
  Lz4 hadoopBlocks(Bytes in) {
    Bytes sizes = new Bytes(in.address(), in.remaining());
    while (sizes.remaining() >= Long.BYTES) {
      long size = blockSize(sizes);
      if (size > sizes.remaining()) {
        return block(in);
      }
      sizes.take(size);
    }
    if (sizes.remaining() > 0) {
      return block(in);
    }
    while (in.remaining() > 0) {
      block(in.slice(blockSize(in)));
    }
    return this;
  }

  private static long blockSize(Bytes in) {
    return Integer.toUnsignedLong(Integer.reverseBytes(Memory.getInt(in.take(Long.BYTES) + 4)));
  }

  Lz4 block(Bytes in) {
    while (in.remaining() > 0) {
      int token = in.unsignedByte();
      literal(in, length(token >>> 4, in));
      if (in.remaining() > 0) {
        int distance = Memory.getInt(in.take(Short.BYTES)) & 0xFFFF;
        match(distance, length(token & 15, in) + SHORTEST_MATCH);
      }
    }
    return this;
  }

  private static long length(int first, Bytes in) {
    long length = first;
    for (int more = first == LONG_LENGTH ? 0xFF : 0; more == 0xFF; length += more) {
      more = in.unsignedByte();
    }
    return length;
  }

  private void literal(Bytes in, long length) {
    copyWords(in.take(length), length);
  }

  /** A match that overlaps its source repeats it. */
  private void match(int distance, long length) {
    MalformedException.require(distance > 0 && distance <= next - start, FAULT);
    if (distance >= Long.BYTES) {
      copyWords(next - distance, length);
    } else {
      for (long to = claim(length); to < next; to++) {
        Memory.putByte(to, Memory.getByte(to - distance));
      }
    }
  }

  private void copyWords(long from, long length) {
    long to = claim(length);
    long done = 0;
    do {
      Memory.putLong(to + done, Memory.getLong(from + done));
      done += Long.BYTES;
    } while (done < length);
  }

  private long claim(long length) {
    MalformedException.require(length <= end - next, FAULT);
    next += length;
    return next - length;
  }
}
