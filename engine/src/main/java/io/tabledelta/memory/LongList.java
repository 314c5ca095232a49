package io.tabledelta.memory;

import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A growing list of longs that counts against the memory budget. For one thread at a time. */
public final class LongList implements AutoCloseable {
  private static final int BYTE_VALUES = 1 << Byte.SIZE;

  private final Allocator allocator;
  private @Nullable Block block;
  private long address;
  private int size;

  public LongList(Allocator allocator) {
    this.allocator = allocator;
  }

  public int size() {
    return size;
  }

  public long get(int index) {
    return at(address, index);
  }

  public void add(long value) {
    if (block == null || block.size() == 8L * size) {
      Block larger = allocator.allocate(Math.max(256, 16L * size));
      Memory.copy(address, larger.address(), 8L * size);
      replace(larger);
    }
    Memory.putLong(address + 8L * size++, value);
  }

  /** Moves all of another list to the end of this one, and closes it. */
  public void take(LongList other) {
    for (int i = 0; i < other.size; i++) {
      add(other.get(i));
    }
    other.close();
  }

  public void set(int index, long value) {
    Memory.putLong(address + 8L * index, value);
  }

  public void clear() {
    size = 0;
  }

  /** Sorts by the unsigned upper 32 bits, a byte at a time. Equal ones keep their order. */
  public void sortByHighHalf(int from, int to) {
    int count = to - from;
    try (Block spare = allocator.allocateHot(8L * count)) {
      long own = address + 8L * from;
      for (int shift = Integer.SIZE; shift < Long.SIZE; shift += 2 * Byte.SIZE) {
        distribute(own, spare.address(), count, shift);
        distribute(spare.address(), own, count, shift + Byte.SIZE);
      }
    }
  }

  private static void distribute(long from, long to, int count, int shift) {
    int[] next = new int[BYTE_VALUES + 1];
    for (int i = 0; i < count; i++) {
      next[byteAt(at(from, i), shift) + 1]++;
    }
    for (int value = 1; value < BYTE_VALUES; value++) {
      next[value] += next[value - 1];
    }
    for (int i = 0; i < count; i++) {
      long word = at(from, i);
      Memory.putLong(to + 8L * next[byteAt(word, shift)]++, word);
    }
  }

  private static int byteAt(long word, int shift) {
    return (int) (word >>> shift) & (BYTE_VALUES - 1);
  }

  /** A merge sort, since it reads in sequence and is quick on what is already in order. */
  public void sort(int from, int to, LongBinaryOperator order) {
    if (to - from == 2 && order.applyAsLong(get(from), get(from + 1)) > 0) {
      long first = get(from);
      set(from, get(from + 1));
      set(from + 1, first);
    } else if (to - from > 2) {
      try (Block spare = allocator.allocateHot(8L * ((to - from) / 2))) {
        sort(from, to, spare.address(), order);
      }
    }
  }

  private void sort(int from, int to, long spare, LongBinaryOperator order) {
    int middle = (from + to) >>> 1;
    if (middle == from) {
      return;
    }
    sort(from, middle, spare, order);
    sort(middle, to, spare, order);
    if (order.applyAsLong(get(middle - 1), get(middle)) <= 0) {
      return;
    }
    Memory.copy(address + 8L * from, spare, 8L * (middle - from));
    for (int left = 0, right = middle, next = from; left < middle - from; next++) {
      boolean fromLeft = right == to || order.applyAsLong(at(spare, left), get(right)) <= 0;
      Memory.putLong(address + 8L * next, fromLeft ? at(spare, left++) : get(right++));
    }
  }

  private static long at(long address, int index) {
    return Memory.getLong(address + 8L * index);
  }

  private void replace(@Nullable Block next) {
    if (block != null) {
      block.close();
    }
    block = next;
    address = next == null ? 0 : next.address();
  }

  @Override
  public void close() {
    replace(null);
    size = 0;
  }
}
