package io.tabledelta.memory;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * The native memory of one run, under one budget. Closing it frees whatever is still out, so a
 * failure path need not free anything; close a {@link Block} early only to use less memory.
 */
public final class Allocator implements AutoCloseable {
  private final long budget;
  private final LongConsumer watcher;
  private final Set<Block> blocks = ConcurrentHashMap.newKeySet();
  private final AtomicLong used = new AtomicLong();

  /** An allocator with no budget. */
  public Allocator() {
    this(Long.MAX_VALUE, _ -> {});
  }

  /** An allocator whose {@code watcher} hears the size of each block first, and may throw. */
  public Allocator(long budget, LongConsumer watcher) {
    this.budget = budget;
    this.watcher = watcher;
  }

  public Block allocate(long size) {
    watcher.accept(size);
    if (used.addAndGet(size) > budget) {
      used.addAndGet(-size);
      throw new BudgetExceededException(budget);
    }
    Block block = new Block(this, size);
    blocks.add(block);
    return block;
  }

  public long used() {
    return used.get();
  }

  public long budget() {
    return budget;
  }

  boolean release(Block block) {
    boolean wasOut = blocks.remove(block);
    if (wasOut) {
      used.addAndGet(-block.size());
    }
    return wasOut;
  }

  @Override
  public void close() {
    List.copyOf(blocks).forEach(Block::close);
  }
}
