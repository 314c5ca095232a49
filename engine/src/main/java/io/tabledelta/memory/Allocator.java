package io.tabledelta.memory;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * The native memory of one run. Past its budget, blocks come from a temporary file instead, so the
 * run goes on unchanged and the operating system decides how much of them stays in memory.
 *
 * <p>Closing it frees whatever is still out, so a failure path need not free anything; close a
 * {@link Block} early only to use less memory.
 */
public final class Allocator implements AutoCloseable {
  /** As a budget: most of what the machine or container allows. */
  public static final long MACHINE = 0;

  /** To ask the machine for its size takes a while, so a run this small does not. */
  private static final long SURELY_THERE = 64 << 20;

  private static final AtomicLong IN_ALL_RUNS = new AtomicLong();

  private final long budget;
  private final LongConsumer watcher;
  private final SpillFile spill;
  private final Set<Block> blocks = ConcurrentHashMap.newKeySet();
  private final AtomicLong used = new AtomicLong();

  public Allocator() {
    this(MACHINE, TempFiles.systemDirectory(), _ -> {});
  }

  /** An allocator whose {@code watcher} hears the size of each block first, and may throw. */
  public Allocator(long budget, Path spillDirectory, LongConsumer watcher) {
    this.budget = budget;
    this.watcher = watcher;
    this.spill = new SpillFile(spillDirectory);
  }

  /** The native memory that all runs in this JVM hold, spilled bytes aside. */
  public static long usedByAllRuns() {
    return IN_ALL_RUNS.get();
  }

  /** A zeroed block for rows, or whatever else is read mostly in order. */
  public Block allocate(long size) {
    Block block = allocateUncleared(size);
    Memory.fill(block.address(), size, (byte) 0);
    return block;
  }

  /** As {@link #allocate}, for a caller that will overwrite all of it. */
  public Block allocateUncleared(long size) {
    return allocate(size, 2);
  }

  /**
   * A block that will be read at random, and is not zeroed. Other blocks may take only half the
   * budget, so this one is the last to be spilled.
   */
  public Block allocateHot(long size) {
    return allocate(size, 1);
  }

  private Block allocate(long size, int shares) {
    watcher.accept(size);
    Block block;
    if (reserve(size, shares)) {
      block = new Block(this, Memory.allocate(size), size, false);
      IN_ALL_RUNS.addAndGet(size);
    } else {
      block = new Block(this, spill.allocate(size), size, true);
    }
    blocks.add(block);
    return block;
  }

  private boolean reserve(long size, int shares) {
    boolean fits = allows(used.addAndGet(size), IN_ALL_RUNS.get() + size, shares);
    used.addAndGet(fits ? 0 : -size);
    return fits;
  }

  /** Runs with no budget of their own share the machine's. */
  private boolean allows(long own, long all, int shares) {
    return budget == MACHINE
        ? all <= SURELY_THERE || all <= Machine.BUDGET / shares
        : own <= budget / shares;
  }

  /** Whether so many more bytes of {@linkplain #allocateHot hot} blocks would stay in memory. */
  public boolean hasRoom(long size) {
    return allows(used.get() + size, IN_ALL_RUNS.get() + size, 1);
  }

  /** Whether so many bytes would fit, were nothing else held. */
  public boolean isWithinBudget(long size) {
    return isWithinShare(size, 1);
  }

  /** Whether so many bytes would fit in one of so many shares of the budget. */
  public boolean isWithinShare(long size, int shares) {
    return allows(size, size, shares);
  }

  /** The bytes that this run holds, spilled ones aside. */
  public long used() {
    return used.get();
  }

  public long budget() {
    return budget == MACHINE ? Machine.BUDGET : budget;
  }

  void free(Block block, boolean spilled) {
    if (!blocks.remove(block)) {
      return;
    }
    if (spilled) {
      spill.free(block.address(), block.size());
    } else {
      Memory.free(block.address());
      used.addAndGet(-block.size());
      IN_ALL_RUNS.addAndGet(-block.size());
    }
  }

  @Override
  public void close() {
    List.copyOf(blocks).forEach(Block::close);
    spill.close();
  }

  private static final class Machine {
    /** The rest is for the Java heap and for the input files' pages. */
    static final long BUDGET =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize()
            / 10
            * 6;
  }
}
