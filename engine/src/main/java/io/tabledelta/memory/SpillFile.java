package io.tabledelta.memory;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Memory that is mapped from one temporary file, which is made when first needed. */
final class SpillFile implements AutoCloseable {
  private static final int FIRST_EXTENT = 1 << 16;
  private static final int LARGEST_EXTENT = 64 << 20;
  private static final int ZEROS = 1 << 21;

  private final Path directory;
  private final Map<Long, Deque<Long>> freed = new HashMap<>();
  private @Nullable FileChannel channel;
  private @Nullable Arena mappings;
  private long fileSize;
  private long next;
  private long end;

  SpillFile(Path directory) {
    this.directory = directory;
  }

  synchronized long allocate(long size) {
    long rounded = round(size);
    Deque<Long> reusable = freed.get(rounded);
    if (reusable != null && !reusable.isEmpty()) {
      return reusable.pop();
    }
    if (end - next < rounded) {
      extend(Math.max(rounded, Math.clamp(fileSize, FIRST_EXTENT, LARGEST_EXTENT)));
    }
    next += rounded;
    return next - rounded;
  }

  synchronized void free(long address, long size) {
    freed.computeIfAbsent(round(size), _ -> new ArrayDeque<>()).push(address);
  }

  /** Rounds up by at most a sixteenth, so that a freed block is likely to fit a later request. */
  private static long round(long size) {
    long step = Math.max(Long.BYTES, Long.highestOneBit(size) / 16);
    return Math.ceilDiv(Math.max(size, 1), step) * step;
  }

  @SuppressWarnings("MustBeClosedChecker") // This owns the arena.
  private void extend(long size) {
    channel = channel != null ? channel : TempFiles.open(directory);
    mappings = mappings != null ? mappings : Arena.ofShared();
    try {
      // Written out now, a full disk is an error here and not a fault in the middle of a store.
      ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(size, ZEROS));
      for (long done = 0; done < size; ) {
        done +=
            channel.write(
                zeros.clear().limit((int) Math.min(size - done, zeros.capacity())),
                fileSize + done);
      }
      next = channel.map(FileChannel.MapMode.READ_WRITE, fileSize, size, mappings).address();
      end = next + size;
      fileSize += size;
    } catch (IOException e) {
      throw TempFiles.failure(directory, e);
    }
  }

  @Override
  public synchronized void close() {
    try (FileChannel _ = channel;
        Arena _ = mappings) {
      channel = null;
      mappings = null;
    } catch (IOException e) {
      throw TempFiles.failure(directory, e);
    }
  }
}
