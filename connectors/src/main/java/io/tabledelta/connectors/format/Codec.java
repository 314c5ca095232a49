package io.tabledelta.connectors.format;

import com.github.luben.zstd.Zstd;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Expands compressed blocks into native memory. Each codec loads its library on first use. */
public enum Codec {
  SNAPPY {
    @Override
    boolean expand(long from, int size, long to, int expanded) throws IOException {
      return Snappy.uncompressedLength(from, size) == expanded
          && Snappy.rawUncompress(from, size, to) == expanded;
    }
  },
  ZSTD {
    @Override
    boolean expand(long from, int size, long to, int expanded) {
      return Zstd.decompressUnsafe(to, expanded, from, size) == expanded;
    }
  },
  GZIP {
    @Override
    boolean expand(long from, int size, long to, int expanded) throws IOException {
      return fill(new GZIPInputStream(stream(from, size), BUFFER_BYTES), to, expanded);
    }
  },
  BROTLI {
    @Override
    boolean expand(long from, int size, long to, int expanded) throws IOException {
      return fill(Brotli.open(stream(from, size)), to, expanded);
    }
  },
  LZ4_FRAME {
    @Override
    boolean expand(long from, int size, long to, int expanded) throws IOException {
      return fill(Lz4Frames.open(stream(from, size)), to, expanded);
    }
  },
  LZ4_BLOCK {
    @Override
    boolean expand(long from, int size, long to, int expanded) {
      return LZ4Factory.fastestInstance()
              .safeDecompressor()
              .decompress(buffer(from, size), 0, size, buffer(to, expanded), 0, expanded)
          == expanded;
    }
  },
  /** Blocks, each after its two sizes. Some writers gave this name to one bare block. */
  LZ4_HADOOP {
    @Override
    boolean expand(long from, int size, long to, int expanded) throws IOException {
      ByteBuffer blocks = buffer(from, size);
      int done = 0;
      while (blocks.remaining() >= Long.BYTES) {
        int blockExpanded = blocks.getInt();
        int blockSize = blocks.getInt();
        if ((blockExpanded | blockSize) < 0
            || blockExpanded > expanded - done
            || blockSize > blocks.remaining()
            || !LZ4_BLOCK.expand(from + blocks.position(), blockSize, to + done, blockExpanded)) {
          break;
        }
        blocks.position(blocks.position() + blockSize);
        done += blockExpanded;
      }
      return done == expanded || LZ4_BLOCK.expand(from, size, to, expanded);
    }
  };

  private static final int BUFFER_BYTES = 1 << 16;
  private static final String FAULT = "compressed data does not expand to its stated size";

  /** Returns whether exactly {@code expanded} bytes came out. Never writes more. */
  abstract boolean expand(long from, int size, long to, int expanded) throws IOException;

  /** The compressed bytes must not be mapped: native code dies if a file is cut under it. */
  public void decompress(long from, int size, long to, int expanded) {
    boolean sound;
    try {
      sound = expanded == 0 || expand(from, size, to, expanded);
    } catch (IOException | RuntimeException _) {
      sound = false;
    } catch (NoClassDefFoundError e) {
      throw new TableDeltaException(
          "Cannot load the library for " + this + " compression: " + e.getMessage(), e);
    }
    MalformedException.require(sound, FAULT);
  }

  // Apart, because verifying a class that names these streams loads their optional libraries.

  private static final class Brotli {
    static InputStream open(InputStream in) throws IOException {
      return new BrotliInputStream(in);
    }
  }

  private static final class Lz4Frames {
    static InputStream open(InputStream in) throws IOException {
      return new FramedLZ4CompressorInputStream(in);
    }
  }

  private static ByteBuffer buffer(long address, int size) {
    return Memory.segment(address, size).asByteBuffer();
  }

  private static InputStream stream(long address, int size) {
    return new ByteArrayInputStream(Memory.bytes(address, size));
  }

  private static boolean fill(InputStream in, long to, int size) throws IOException {
    try (in) {
      byte[] buffer = new byte[Math.min(size, BUFFER_BYTES)];
      for (int done = 0, count; done < size; done += count) {
        count = in.read(buffer, 0, Math.min(buffer.length, size - done));
        if (count < 0) {
          return false;
        }
        Memory.copy(buffer, 0, to + done, count);
      }
      return in.read() < 0;
    }
  }
}
