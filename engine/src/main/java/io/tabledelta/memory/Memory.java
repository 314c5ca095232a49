package io.tabledelta.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Little-endian access to native memory by address. Nothing here checks bounds: an address must
 * come from a live {@link Block} or mapping, and a length read from a file must be checked first.
 */
public final class Memory {
  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  private static final VarHandle ATOMIC_LONG = JAVA_LONG.varHandle();
  private static final int SMALLEST_PAGE = 4096;

  private Memory() {}

  public static byte getByte(long address) {
    return ALL.get(JAVA_BYTE, address);
  }

  public static int getInt(long address) {
    return ALL.get(JAVA_INT_UNALIGNED, address);
  }

  public static long getLong(long address) {
    return ALL.get(JAVA_LONG_UNALIGNED, address);
  }

  public static void putByte(long address, byte value) {
    ALL.set(JAVA_BYTE, address, value);
  }

  public static void putInt(long address, int value) {
    ALL.set(JAVA_INT_UNALIGNED, address, value);
  }

  public static void putLong(long address, long value) {
    ALL.set(JAVA_LONG_UNALIGNED, address, value);
  }

  public static boolean compareAndSetLong(long address, long expected, long value) {
    return ATOMIC_LONG.compareAndSet(ALL, address, expected, value);
  }

  /** The first {@code length} bytes (0 to 8) as a word, the rest zero. Safe at the end of a map. */
  public static long getPrefix(long address, int length) {
    if (((address - 1) & (SMALLEST_PAGE - 1)) < SMALLEST_PAGE - Long.BYTES) {
      // The whole word lies in a page that we may read. Two shifts, since one by 64 does nothing.
      return getLong(address) & ~(-1L << (length * 4) << (length * 4));
    }
    return getPrefixByBytes(address, length);
  }

  private static long getPrefixByBytes(long address, int length) {
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (getByte(address + i) & 0xFFL) << (i * 8);
    }
    return word;
  }

  public static boolean equal(long left, long right, int length) {
    int i = 0;
    for (; length - i > Long.BYTES; i += Long.BYTES) {
      if (getLong(left + i) != getLong(right + i)) {
        return false;
      }
    }
    return getPrefix(left + i, length - i) == getPrefix(right + i, length - i);
  }

  public static boolean isAscii(long address, long length) {
    long bits = 0;
    int words = (int) (length >>> 3);
    for (int i = 0; i < words; i++) {
      bits |= getLong(address + 8L * i);
    }
    return ((bits | getPrefix(address + 8L * words, (int) length & 7)) & 0x8080_8080_8080_8080L)
        == 0;
  }

  /** Orders two byte strings as unsigned bytes, which for UTF-8 is the order of code points. */
  public static int compare(long left, int leftLength, long right, int rightLength) {
    for (int i = 0, shared = Math.min(leftLength, rightLength); i < shared; i++) {
      int order = Byte.compareUnsigned(getByte(left + i), getByte(right + i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(leftLength, rightLength);
  }

  public static void copy(long from, long to, long length) {
    MemorySegment.copy(ALL, from, ALL, to, length);
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    MemorySegment.copy(from, offset, ALL, JAVA_BYTE, to, length);
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    MemorySegment.copy(ALL, JAVA_BYTE, from, to, offset, length);
  }

  public static byte[] bytes(long address, int length) {
    byte[] bytes = new byte[length];
    copy(address, bytes, 0, length);
    return bytes;
  }

  /** A bounds-checked view, for libraries that take segments or buffers. */
  public static MemorySegment segment(long address, long length) {
    return ALL.asSlice(address, length);
  }
}
