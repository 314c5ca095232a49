package io.tabledelta.bench.libraries;

import io.tabledelta.bench.data.DataFolder;
import io.tabledelta.bench.data.Format;
import io.tabledelta.bench.data.Pair;
import io.tabledelta.bench.data.Side;
import io.tabledelta.bench.jmh.Timing;
import io.tabledelta.connectors.format.BlockPool;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * An LZ4 frame whose blocks refer to each other, as Arrow's C++ and Python libraries write it. Of
 * Java's libraries only Commons Compress reads that.
 */
@State(Scope.Benchmark)
public class Lz4Readers extends Timing {
  private static final int BYTES = 1 << 19;

  private final Run run = Run.withDefaults();
  private final BlockPool pool = new BlockPool(run);
  private byte[] text = {};
  private byte[] frame = {};
  private long address;

  @Setup
  public void compress() throws IOException {
    Path file = DataFolder.standard().file(Pair.customers(10_000), Side.OLD, Format.CSV);
    text = Arrays.copyOf(Files.readAllBytes(file), BYTES);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Parameters linked = new Parameters(BlockSize.K64, false, false, true);
    try (OutputStream out = new FramedLZ4CompressorOutputStream(bytes, linked)) {
      out.write(text);
    }
    frame = bytes.toByteArray();
    address = run.allocator().allocate(frame.length).address();
    Memory.copy(frame, 0, address, frame.length);
  }

  @TearDown
  public void free() {
    run.close();
  }

  @Benchmark
  public void tabledelta() {
    try (BlockPool.Lease lease = pool.lease()) {
      verify(Memory.bytes(lease.decompress(Codec.LZ4_FRAME, address, frame.length, BYTES), BYTES));
    }
  }

  @Benchmark
  public void commonsCompress() throws IOException {
    try (InputStream in = new FramedLZ4CompressorInputStream(new ByteArrayInputStream(frame))) {
      verify(in.readNBytes(BYTES));
    }
  }

  private void verify(byte[] expanded) {
    if (!Arrays.equals(expanded, text)) {
      throw new IllegalStateException("The frame did not expand to its text");
    }
  }
}
