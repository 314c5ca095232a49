package io.tabledelta.change;

import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/**
 * A byte for each row of a batch, in which each bit is a mark. The few rows that have a mark are
 * found eight at a time, so no step needs a loop of its own over every row.
 */
public record Marks(long address, int size) {
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = ONES * 0x7F;

  /** Marks that are all zero, in a region that is not reused. */
  public static Marks allocate(int size, Region region) {
    return new Marks(region.allocate(size), size);
  }

  public int get(int row) {
    return Memory.getByte(address + row) & 0xFF;
  }

  public void set(int row, int mark) {
    Memory.putByte(address + row, (byte) mark);
  }

  public void fill(int from, int count, int mark) {
    Memory.fill(address + from, count, (byte) mark);
  }

  public void fill(int mark) {
    fill(0, size, mark);
  }

  /** The first row at or after {@code from} that has one of these marks; or else the size. */
  public int next(int from, int marks) {
    long wanted = ONES * marks;
    long unseen = -1L << (from * Byte.SIZE);
    for (int first = from & -Long.BYTES; first < size; first += Long.BYTES, unseen = -1) {
      long found = Memory.getLong(address + first) & wanted & unseen;
      if (found != 0) {
        return first + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
    return size;
  }

  /** The row after the first {@code count}, from {@code from} on, that have one of these marks. */
  int skip(int from, int marks, int count) {
    int row = from;
    for (int i = 0; i < count; i++) {
      row = next(row, marks) + 1;
    }
    return row;
  }

  /** For each bit, how many rows have it. */
  int[] countEachBit() {
    long seen = 0;
    for (int first = 0; first < size; first += Long.BYTES) {
      seen |= Memory.getLong(address + first);
    }
    int[] counts = new int[Byte.SIZE];
    for (int bit = 0; bit < counts.length; bit++) {
      counts[bit] = (seen & ONES << bit) == 0 ? 0 : count(1 << bit);
    }
    return counts;
  }

  /** How many rows have one of these marks. */
  public int count(int marks) {
    long wanted = ONES * marks;
    long count = 0;
    for (int first = 0; first < size; first += Long.BYTES) {
      long found = Memory.getLong(address + first) & wanted;
      long any = (((found & LOW_BITS) + LOW_BITS) | found) >>> 7;
      // The product's highest byte is the sum of all eight.
      count += ((any & ONES) * ONES) >>> 56;
    }
    return (int) count;
  }
}
