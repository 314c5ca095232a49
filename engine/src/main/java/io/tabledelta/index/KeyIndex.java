package io.tabledelta.index;

import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;

/**
 * An off-heap table from a key's hash to a row, sized once and filled by many threads. A slot is 8
 * bytes: 32 bits of the hash, a mark, and the row plus one. Rows that the table cannot tell apart
 * share the slot of the first to arrive, their <em>leader</em>, which is then marked as shared; the
 * caller tells them apart by value.
 */
public final class KeyIndex implements AutoCloseable {
  public static final int NONE = -1;

  /** How many slots to touch at once: enough to overlap, few enough to stay in the TLB. */
  public static final int STRIDE = 64;

  /** The most memory that a row takes. */
  public static final int ROW_BYTES = Long.BYTES * 3 / 2;

  private static final long SHARED = 1L << 31;
  private static final long CLEARED_AT_ONCE = 4 << 20;

  private final Block block;
  private final long first;
  private final long end;
  private final long capacity;
  private final boolean dense;
  private final long least;

  /**
   * A table for this many rows, whose keys' {@linkplain NumberKeys#number numbers} lie in a range.
   */
  public KeyIndex(long rows, long least, long greatest, Run run) {
    this.least = least;
    this.dense = isDense(rows, least, greatest);
    // The last slot of a dense table stays empty, and is the home of every number out of range.
    this.capacity = dense ? greatest - least + 2 : usualCapacity(rows);
    this.block = run.allocator().allocateHot(capacity * Long.BYTES);
    this.first = block.address();
    this.end = first + block.size();
    run.workers().forEach((int) Math.ceilDiv(block.size(), CLEARED_AT_ONCE), () -> this::clear);
  }

  private static long usualCapacity(long rows) {
    return rows + rows / 2 + 16;
  }

  /** Whether such rows would be placed by their numbers, where no two keys meet. */
  public static boolean isDense(long rows, long least, long greatest) {
    return Long.compareUnsigned(greatest - least, usualCapacity(rows)) < 0;
  }

  private void clear(int piece) {
    long from = first + piece * CLEARED_AT_ONCE;
    Memory.fill(from, Math.min(CLEARED_AT_ONCE, end - from), (byte) 0);
  }

  /** Adds a row and returns {@link #NONE}; or returns the leader that has its place, now shared. */
  public int add(long hash, int row) {
    for (long slot = home(hash); ; slot = next(slot)) {
      long found = Memory.getLong(slot);
      if (found == 0) {
        if (Memory.compareAndSetLong(slot, 0, hash << 32 | (row + 1L))) {
          return NONE;
        }
        found = Memory.getLong(slot);
      }
      if ((int) (found >>> 32) == (int) hash) {
        if ((found & SHARED) == 0) {
          Memory.putLong(slot, found | SHARED);
        }
        return leader(found);
      }
    }
  }

  /** The leader of the rows that may have this hash, or {@link #NONE}. */
  public int find(long hash) {
    return leader(slotOf(hash));
  }

  /** As {@link #find}, but {@link #NONE} too for a leader that is not shared. */
  public int findShared(long hash) {
    long found = slotOf(hash);
    return (found & SHARED) == 0 ? NONE : leader(found);
  }

  private long slotOf(long hash) {
    for (long slot = home(hash); ; slot = next(slot)) {
      long found = Memory.getLong(slot);
      if (found == 0 || (int) (found >>> 32) == (int) hash) {
        return found;
      }
    }
  }

  private static int leader(long slot) {
    return (int) (slot & (SHARED - 1)) - 1;
  }

  /** Reads the slots of up to {@link #STRIDE} hashes, so that their cache misses overlap. */
  public void touch(long[] hashes, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += Memory.getLong(home(hashes[i]));
    }
    Memory.consume(sum);
  }

  private long home(long hash) {
    long position =
        dense ? NumberKeys.number(hash) - least : Math.unsignedMultiplyHigh(hash, capacity);
    return first + (position < 0 || position >= capacity ? capacity - 1 : position) * Long.BYTES;
  }

  private long next(long slot) {
    return slot + Long.BYTES == end ? first : slot + Long.BYTES;
  }

  @Override
  public void close() {
    block.close();
  }
}
