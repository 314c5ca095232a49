package io.tabledelta.column;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/**
 * Remembers an answer, from 1 to 255, for recent pairs of short texts. A column of dates or flags
 * has few different cells, which cost less to look up than to parse. For one thread.
 */
public final class ShortTextCache implements AutoCloseable {
  /** What a pair that is not remembered gives. */
  public static final int MISS = 0;

  private static final int LONGEST = 14;
  private static final int ENTRY_BITS = 14;

  /**
   * Two words for each text, with its length in the last byte but one. The answer ends the entry.
   */
  private static final int ENTRY_BYTES = 4 * Long.BYTES;

  /** A column that is asked about less often is not worth the memory. */
  private static final int WARM_UP = 4096;

  private static final long MIX = 0x9E37_79B9_7F4A_7C15L;

  private final Region region;
  private int asked;
  private long entries;

  /** The address of the entry of the cells that were last asked about; or 0. */
  private long open;

  public ShortTextCache(Allocator allocator) {
    this.region = new Region(allocator);
  }

  /** The answer for a row's two cells, or {@link #MISS}. */
  public int find(Cells left, Cells right, int row) {
    open = 0;
    if (!isShort(left.length(row)) || !isShort(right.length(row)) || !isWarm()) {
      return MISS;
    }
    long first = head(left, row);
    long second = tail(left, row);
    long third = head(right, row);
    long fourth = tail(right, row);
    long hash = (first * MIX + second) * MIX + (third * MIX + fourth);
    long entry =
        entries + (((hash ^ (hash >>> 32)) * MIX) >>> (Long.SIZE - ENTRY_BITS)) * ENTRY_BYTES;
    long last = Memory.getLong(entry + 24) ^ fourth;
    if (((Memory.getLong(entry) ^ first)
            | (Memory.getLong(entry + 8) ^ second)
            | (Memory.getLong(entry + 16) ^ third)
            | (last << Byte.SIZE))
        != 0) {
      Memory.putLong(entry, first);
      Memory.putLong(entry + 8, second);
      Memory.putLong(entry + 16, third);
      Memory.putLong(entry + 24, fourth);
      last = 0;
    }
    open = entry;
    return (int) (last >>> 56);
  }

  /** Gives the answer for the cells that were last not found. */
  public void put(int answer) {
    if (open != 0) {
      Memory.putByte(open + ENTRY_BYTES - 1, (byte) answer);
    }
  }

  private boolean isWarm() {
    if (entries == 0 && ++asked > WARM_UP) {
      entries = region.allocate(ENTRY_BYTES << ENTRY_BITS);
    }
    return entries != 0;
  }

  @Override
  public void close() {
    region.close();
  }

  private static boolean isShort(int length) {
    return length > 0 && length <= LONGEST;
  }

  private static long head(Cells cells, int row) {
    return Memory.getPrefix(cells.address(row), Math.min(cells.length(row), Long.BYTES));
  }

  private static long tail(Cells cells, int row) {
    int length = cells.length(row);
    long rest =
        length > Long.BYTES
            ? Memory.getPrefix(cells.address(row) + Long.BYTES, length - Long.BYTES)
            : 0;
    return rest | (long) length << 48;
  }
}
