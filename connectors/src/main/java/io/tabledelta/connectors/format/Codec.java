package io.tabledelta.connectors.format;

import com.github.luben.zstd.Zstd;
import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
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
    boolean expand(long from, int size, long to, int expanded) {
      return new Lz4(to, expanded).frame(new Bytes(from, size)).isFull();
    }
  },
  LZ4_BLOCK {
    @Override
    boolean expand(long from, int size, long to, int expanded) {
      return new Lz4(to, expanded).block(new Bytes(from, size)).isFull();
    }
  },
  LZ4_HADOOP {
    @Override
    boolean expand(long from, int size, long to, int expanded) {
      return new Lz4(to, expanded).hadoopBlocks(new Bytes(from, size)).isFull();
    }
  };

  private static final int BUFFER_BYTES = 1 << 16;
  private static final String FAULT = "compressed data does not expand to its stated size";

  /** Returns whether exactly {@code expanded} bytes came out. */
  abstract boolean expand(long from, int size, long to, int expanded) throws IOException;

  /**
   * The compressed bytes must not be mapped: native code dies if a file is cut under it. A word may
   * overhang the end of either side.
   */
  void decompress(long from, int size, long to, int expanded) {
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

  /** Apart, because verifying a class that names this stream loads its optional library. */
  private static final class Brotli {
    static InputStream open(InputStream in) throws IOException {
      return new BrotliInputStream(in);
    }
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
