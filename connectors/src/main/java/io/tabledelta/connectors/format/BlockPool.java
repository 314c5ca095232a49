package io.tabledelta.connectors.format;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Memory for a reader's decompressed data. It is used again once given back, because fresh memory
 * costs about as much in page faults as filling it does.
 */
public final class BlockPool implements AutoCloseable {
  /** Not worth asking for the budget, which may take a while. */
  private static final long FEW_BYTES = 1 << 20;

  private static final long MOST_IDLE_BYTES = 256 << 20;
  private static final int MOST_IDLE_BLOCKS = 1024;

  private final Allocator allocator;
  private final Set<Block> blocks = new HashSet<>();
  private final List<Block> idle = new ArrayList<>();
  private long idleBytes;

  public BlockPool(Allocator allocator) {
    this.allocator = allocator;
  }

  public Allocator allocator() {
    return allocator;
  }

  public Lease lease() {
    return new Lease();
  }

  /** Memory that is given back together. For one thread at a time. */
  public final class Lease implements AutoCloseable {
    private final List<Block> taken = new ArrayList<>(2);

    private Lease() {}

    /** The address of {@code size} bytes of any content. A word may overhang their end. */
    public long take(long size) {
      long needed = size + Long.BYTES;
      Block block = takeIdle(needed);
      if (block == null) {
        // A little more, so that it will also do for the next one like it.
        block = allocator.allocateUncleared(needed + needed / 32);
        register(block);
      }
      taken.add(block);
      return block.address();
    }

    /** The address of the expansion of mapped bytes. */
    public long decompress(Codec codec, long from, int size, int expanded) {
      try (Lease scratch = new Lease()) {
        long copy = scratch.take(size);
        Memory.copy(from, copy, size);
        long to = take(expanded);
        codec.decompress(copy, size, to, expanded);
        return to;
      }
    }

    @Override
    public void close() {
      for (Block block : taken) {
        giveBack(block);
      }
      taken.clear();
    }
  }

  private synchronized @Nullable Block takeIdle(long size) {
    for (int i = idle.size() - 1; i >= 0; i--) {
      if (idle.get(i).size() >= size && idle.get(i).size() <= size + size / 4) {
        idleBytes -= idle.get(i).size();
        return idle.remove(i);
      }
    }
    return null;
  }

  private synchronized void register(Block block) {
    blocks.add(block);
  }

  private synchronized void giveBack(Block block) {
    if (!blocks.contains(block)) {
      return;
    }
    idle.add(block);
    idleBytes += block.size();
    while ((idleBytes > FEW_BYTES && idleBytes > Math.min(MOST_IDLE_BYTES, allocator.budget() / 16))
        || idle.size() > MOST_IDLE_BLOCKS) {
      Block oldest = idle.removeFirst();
      idleBytes -= oldest.size();
      blocks.remove(oldest);
      oldest.close();
    }
  }

  /** Frees all memory, given back or not. */
  @Override
  public synchronized void close() {
    for (Block block : blocks) {
      block.close();
    }
    blocks.clear();
    idle.clear();
    idleBytes = 0;
  }
}
