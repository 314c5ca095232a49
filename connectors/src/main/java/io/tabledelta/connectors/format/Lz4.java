package io.tabledelta.connectors.format;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Finds the LZ4 blocks in Arrow's and Hadoop's wrappings, and has lz4-java expand them. No
 * library's own frame reader will do: Arrow's blocks refer to each other, which lz4-java and
 * aircompressor refuse, and which Commons Compress reads a hundred times more slowly.
 */
final class Lz4 {
  private static final LZ4SafeDecompressor DECOMPRESSOR =
      LZ4Factory.fastestInstance().safeDecompressor();
  private static final int FRAME_MAGIC = 0x184D_2204;
  private static final int HAS_CONTENT_SIZE = 8;
  private static final int HAS_BLOCK_CHECKSUMS = 16;
  private static final int WINDOW_BYTES = 1 << 16;
  private static final int LONG_LENGTH = 15;
  private static final String FAULT = "LZ4 data is malformed";

  private final ByteBuffer out;

  Lz4(long to, int size) {
    this.out = Memory.segment(to, size).asByteBuffer();
  }

  boolean isFull() {
    return !out.hasRemaining();
  }

  Lz4 frame(Bytes in) {
    MalformedException.require(Memory.getInt(in.take(Integer.BYTES)) == FRAME_MAGIC, FAULT);
    int flags = in.unsignedByte();
    in.take((flags & HAS_CONTENT_SIZE) == 0 ? 2 : 2 + Long.BYTES);
    for (int header; (header = Memory.getInt(in.take(Integer.BYTES))) != 0; ) {
      Bytes block = in.slice(header & Integer.MAX_VALUE);
      if (header < 0) {
        out.put(buffer(block));
      } else {
        linkedBlock(block);
      }
      in.take((flags & HAS_BLOCK_CHECKSUMS) == 0 ? 0 : Integer.BYTES);
    }
    return this;
  }

  /** Makes a block stand alone, by adding what it may refer to before its first literal bytes. */
  private void linkedBlock(Bytes in) {
    int token = in.unsignedByte();
    int literals = token >>> 4;
    for (int more = literals == LONG_LENGTH ? 0xFF : 0; more == 0xFF; ) {
      more = in.unsignedByte();
      literals = Math.addExact(literals, more);
    }
    int window = Math.min(out.position(), WINDOW_BYTES);
    literals += window;
    int head = literals < LONG_LENGTH ? 1 : 2 + (literals - LONG_LENGTH) / 0xFF;
    byte[] block = new byte[head + window + (int) in.remaining()];
    Arrays.fill(block, 0, head, (byte) 0xFF);
    block[head - 1] = (byte) ((literals - LONG_LENGTH) % 0xFF);
    block[0] = (byte) (Math.min(literals, LONG_LENGTH) << 4 | (token & 15));
    out.position(out.position() - window).get(out.position(), block, head, window);
    buffer(in).get(block, head + window, (int) in.remaining());
    DECOMPRESSOR.decompress(ByteBuffer.wrap(block), out);
  }

  /** Hadoop puts two sizes before each block. Some writers gave its name to one bare block. */
  Lz4 hadoopBlocks(Bytes in) {
    Bytes sizes = new Bytes(in.address(), in.remaining());
    while (sizes.remaining() >= Long.BYTES) {
      long length = blockSize(sizes);
      if (length > sizes.remaining()) {
        return block(in);
      }
      sizes.take(length);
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
    DECOMPRESSOR.decompress(buffer(in), out);
    return this;
  }

  private static ByteBuffer buffer(Bytes in) {
    return Memory.segment(in.address(), in.remaining()).asByteBuffer();
  }
}
