package io.tabledelta.connectors.format;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocks that a run's {@link BlockPool}s have been given back, the latest last. */
final class IdleBlocks {
  private static final long MOST_BYTES = 256 << 20;
  private static final int MOST_BLOCKS = 1024;
  private static final int SHARES_OF_THE_BUDGET = 8;

  private final Allocator allocator;
  private final List<Block> blocks = new ArrayList<>();
  private long bytes;

  IdleBlocks(Allocator allocator) {
    this.allocator = allocator;
  }

  /** One of this size or a little more; null if there is none. */
  synchronized @Nullable Block take(long size) {
    for (int i = blocks.size() - 1; i >= 0; i--) {
      if (blocks.get(i).size() >= size && blocks.get(i).size() <= size + size / 4) {
        bytes -= blocks.get(i).size();
        return blocks.remove(i);
      }
    }
    return null;
  }

  synchronized void add(Block block) {
    blocks.add(block);
    bytes += block.size();
    while (blocks.size() > MOST_BLOCKS
        || bytes > MOST_BYTES
        || !allocator.isWithinShare(bytes, SHARES_OF_THE_BUDGET)) {
      bytes -= blocks.getFirst().size();
      blocks.removeFirst().close();
    }
  }

  synchronized void free() {
    blocks.forEach(Block::close);
    blocks.clear();
    bytes = 0;
  }
}
