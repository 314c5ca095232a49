package io.tabledelta.memory;

import java.util.ArrayList;
import java.util.List;

/** Many small allocations that end together, cut from a few growing blocks. For one thread. */
public final class Region implements AutoCloseable {
  private static final long FIRST_BLOCK = 1 << 10;
  private static final long LARGEST_BLOCK = 1 << 20;

  private final Allocator allocator;
  private final boolean hot;
  private final List<Block> blocks = new ArrayList<>();
  private long next;
  private long end;

  public Region(Allocator allocator) {
    this(allocator, false);
  }

  private Region(Allocator allocator, boolean hot) {
    this.allocator = allocator;
    this.hot = hot;
  }

  /** A region of {@linkplain Allocator#allocateHot hot} blocks, which are not zeroed. */
  public static Region hot(Allocator allocator) {
    return new Region(allocator, true);
  }

  /** Returns the address of {@code size} bytes, aligned to 8, and zero unless after a reset. */
  public long allocate(long size) {
    long aligned = (size + 7) & -8;
    if (end - next < aligned) {
      grow(aligned);
    }
    next += aligned;
    return next - aligned;
  }

  private void grow(long size) {

    long usual =
        blocks.isEmpty() ? FIRST_BLOCK : Math.min(blocks.getLast().size() * 2, LARGEST_BLOCK);
    long wanted = Math.max(usual, size);
    blocks.add(hot ? allocator.allocateHot(wanted) : allocator.allocate(wanted));
    rewind();
  }

  /** Ends every allocation, and keeps the newest block for the next ones. */
  public void reset() {
    while (blocks.size() > 1) {
      blocks.removeFirst().close();
    }
    if (!blocks.isEmpty()) {
      rewind();
    }
  }

  private void rewind() {
    next = blocks.getLast().address();
    end = next + blocks.getLast().size();
  }

  @Override
  public void close() {
    blocks.forEach(Block::close);
    blocks.clear();
    next = 0;
    end = 0;
  }
}
