package io.tabledelta.connectors.fuzz;

import java.util.Map;
import java.util.TreeMap;
import sun.misc.Unsafe;

/**
 * Stands in for {@code Unsafe} in the copy of {@code Memory} that bin/fuzz compiles, and fails on
 * any access outside a live block or the input file. For one thread.
 */
@SuppressWarnings("removal")
public final class CheckedMemory {
  /** Fills new memory, so that an answer that depends on it is wrong every time. */
  private static final byte POISON = (byte) 0xA5;

  /** The end of each live range, by its start. */
  private static final TreeMap<Long, Long> LIVE = new TreeMap<>();

  private static long lastStart;
  private static long lastEnd;

  private final Unsafe unsafe;

  public CheckedMemory(Unsafe unsafe) {
    this.unsafe = unsafe;
  }

  static void allow(long address, long size) {
    LIVE.put(address, address + size);
  }

  static void forbid(long address) {
    LIVE.remove(address);
    lastEnd = 0;
  }

  private static long checked(long address, long size) {
    if (size == 0 || (size > 0 && address >= lastStart && address <= lastEnd - size)) {
      return address;
    }
    Map.Entry<Long, Long> range = LIVE.floorEntry(address);
    if (size < 0 || range == null || address > range.getValue() - size) {
      throw new AssertionError("%d bytes at %d lie outside %s".formatted(size, address, range));
    }
    lastStart = range.getKey();
    lastEnd = range.getValue();
    return address;
  }

  public long allocateMemory(long size) {
    long address = unsafe.allocateMemory(size);
    unsafe.setMemory(address, size, POISON);
    allow(address, size);
    return address;
  }

  public void freeMemory(long address) {
    forbid(address);
    unsafe.freeMemory(address);
  }

  public byte getByte(long address) {
    return unsafe.getByte(checked(address, Byte.BYTES));
  }

  public int getInt(long address) {
    return unsafe.getInt(checked(address, Integer.BYTES));
  }

  public long getLong(long address) {
    return unsafe.getLong(checked(address, Long.BYTES));
  }

  public void putByte(long address, byte value) {
    unsafe.putByte(checked(address, Byte.BYTES), value);
  }

  public void putInt(long address, int value) {
    unsafe.putInt(checked(address, Integer.BYTES), value);
  }

  public void putLong(long address, long value) {
    unsafe.putLong(checked(address, Long.BYTES), value);
  }

  public void putLong(byte[] array, long offset, long value) {
    unsafe.putLong(array, offset, value);
  }

  public boolean compareAndSwapLong(Object array, long address, long expected, long value) {
    return unsafe.compareAndSwapLong(array, checked(address, Long.BYTES), expected, value);
  }

  public void setMemory(long address, long size, byte value) {
    unsafe.setMemory(checked(address, size), size, value);
  }

  public void copyMemory(long from, long to, long size) {
    copyMemory(null, from, null, to, size);
  }

  public void copyMemory(Object fromArray, long from, Object toArray, long to, long size) {
    unsafe.copyMemory(
        fromArray,
        fromArray == null ? checked(from, size) : from,
        toArray,
        toArray == null ? checked(to, size) : to,
        size);
  }
}
