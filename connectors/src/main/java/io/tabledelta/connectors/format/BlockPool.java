package io.tabledelta.connectors.format;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Memory for a reader's decompressed data. It is used again once given back, by any reader of the
 * run, because fresh memory costs about as much in page faults as filling it does.
 */
public final class BlockPool implements AutoCloseable {

  private final Allocator allocator;
  private final Set<Block> blocks = new HashSet<>();
  private final IdleBlocks idle;

  public BlockPool(Run run) {
    this.allocator = run.allocator();
    this.idle = run.shared(IdleBlocks.class, () -> new IdleBlocks(allocator));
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
      Block block = idle.take(needed);
      if (block == null) {
        // A little more, so that it will also do for the next one like it.
        block = allocator.allocateUncleared(needed + needed / 32);
      }
      register(block);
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

  private synchronized void register(Block block) {
    blocks.add(block);
  }

  private synchronized void giveBack(Block block) {
    if (blocks.remove(block)) {
      idle.add(block);
    }
  }

  /** Frees all its memory, and all that is idle. */
  @Override
  public synchronized void close() {
    blocks.forEach(Block::close);
    blocks.clear();
    idle.free();
  }
}
