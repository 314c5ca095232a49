package io.tabledelta.memory;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.util.Objects;
import sun.misc.Unsafe;

/**
 * Little-endian access to native memory by address. Nothing here checks bounds: an address must
 * come from a live {@link Block} or mapping, and a length read from a file must be checked first.
 *
 * <p>This is the one class that uses {@code Unsafe}, which Arrow needs as well. Memory segments are
 * as fast once compiled, but a run lasts about a second, and they cost most of that to compile.
 */
@SuppressWarnings("removal")
public final class Memory {
  /** The bytes that a kernel takes in one step: two words. */
  public static final int BLOCK = 2 * Long.BYTES;

  private static final Unsafe UNSAFE = unsafe();
  private static final long BYTE_ARRAY = Unsafe.ARRAY_BYTE_BASE_OFFSET;
  private static final int SMALLEST_PAGE = 4096;
  private static final int CACHE_LINE = 64;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final long NEVER = 0x5EED_5EED_5EED_5EEDL;

  /**
   * On Arm, the JVM's routine for longer copies crashes, and does not throw, when a mapped file is
   * cut under it. Those go a word at a time.
   */
  private static final long LONGEST_BULK_COPY =
      "aarch64".equals(System.getProperty("os.arch")) ? 80 : Long.MAX_VALUE;

  /** The address between a block of set bits and a block of clear ones. */
  private static final long MASKS = allocate(2 * BLOCK) + BLOCK;

  static {
    fill(MASKS - BLOCK, BLOCK, (byte) -1);
    fill(MASKS, BLOCK, (byte) 0);
  }

  private Memory() {}

  private static Unsafe unsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM has no sun.misc.Unsafe", e);
    }
  }

  static long allocate(long size) {
    return UNSAFE.allocateMemory(size);
  }

  static void free(long address) {
    UNSAFE.freeMemory(address);
  }

  public static byte getByte(long address) {
    return UNSAFE.getByte(address);
  }

  public static int getInt(long address) {
    return UNSAFE.getInt(address);
  }

  public static long getLong(long address) {
    return UNSAFE.getLong(address);
  }

  public static void putByte(long address, byte value) {
    UNSAFE.putByte(address, value);
  }

  public static void putInt(long address, int value) {
    UNSAFE.putInt(address, value);
  }

  public static void putLong(long address, long value) {
    UNSAFE.putLong(address, value);
  }

  public static void putLong(byte[] to, int offset, long value) {
    Objects.checkFromIndexSize(offset, Long.BYTES, to.length);
    UNSAFE.putLong(to, BYTE_ARRAY + offset, value);
  }

  public static boolean compareAndSetLong(long address, long expected, long value) {
    return UNSAFE.compareAndSwapLong(null, address, expected, value);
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

  /** Whether a whole block may be read from a byte that may: it lies in the same page. */
  public static boolean mayReadBlock(long address) {
    return ((int) address & (SMALLEST_PAGE - 1)) <= SMALLEST_PAGE - BLOCK;
  }

  /** The address so many bytes on or, if that is in the next page, the last of this one. */
  public static long withinPage(long address, int offset) {
    return Math.min(address + offset, address | (SMALLEST_PAGE - 1));
  }

  /** Selects, of the word {@code at} 0 or 8 in a block, what is among its first 0 to 16 bytes. */
  public static long mask(int length, int at) {
    return getLong(MASKS - length + at);
  }

  public static boolean equal(long left, long right, long length) {
    if (length > BLOCK) {
      return equalBlocks(left, right, length - BLOCK);
    }
    if (length > 0 && mayReadBlock(left) && mayReadBlock(right)) {
      return ((difference(left, right, 0) & mask((int) length, 0))
              | (difference(left, right, Long.BYTES) & mask((int) length, Long.BYTES)))
          == 0;
    }
    return compare(left, (int) length, right, (int) length) == 0;
  }

  /** A turn of the loop takes two blocks. The last two may overlap others. */
  private static boolean equalBlocks(long left, long right, long last) {
    long lastButOne = Math.max(0, last - BLOCK);
    long difference = blockDifference(left, right, lastButOne) | blockDifference(left, right, last);
    for (long at = 0; at - lastButOne < 0 && difference == 0; at += 2 * BLOCK) {
      difference = blockDifference(left, right, at) | blockDifference(left, right, at + BLOCK);
    }
    return difference == 0;
  }

  private static long blockDifference(long left, long right, long at) {
    return difference(left, right, at) | difference(left, right, at + Long.BYTES);
  }

  private static long difference(long left, long right, long at) {
    return getLong(left + at) ^ getLong(right + at);
  }

  public static boolean isAscii(long address, long length) {
    if (length <= Long.BYTES) {
      return (getPrefix(address, (int) length) & HIGH_BITS) == 0;
    }
    long last = address + length - Long.BYTES;
    long bits = getLong(last);
    for (long at = address; at < last; at += Long.BYTES) {
      bits |= getLong(at);
    }
    return (bits & HIGH_BITS) == 0;
  }

  /** Orders two byte strings as unsigned bytes, which for UTF-8 is the order of code points. */
  public static int compare(long left, int leftLength, long right, int rightLength) {
    int shared = Math.min(leftLength, rightLength);
    int at = 0;
    while (at + Long.BYTES < shared && difference(left, right, at) == 0) {
      at += Long.BYTES;
    }
    int length = Math.min(Long.BYTES, shared - at);
    long ours = length <= 0 ? 0 : getPrefix(left + at, length);
    long theirs = length <= 0 ? 0 : getPrefix(right + at, length);
    return ours == theirs
        ? Integer.compare(leftLength, rightLength)
        : Long.compareUnsigned(Long.reverseBytes(ours), Long.reverseBytes(theirs));
  }

  /**
   * Has the first three cache lines of a range cached, with the block that may overhang its end.
   */
  public static long touch(long address, long length) {
    long last = withinPage(address + length - 1, BLOCK - 1);
    return length <= 0
        ? 0
        : getByte(address)
            + getByte(Math.min(address + CACHE_LINE, last))
            + getByte(Math.min(address + 2 * CACHE_LINE, last));
  }

  /** Brings a range into the cache, with more misses at once than a busier loop could have. */
  public static void touchAll(long from, long to) {
    long sum = 0;
    for (long at = from; at < to; at += CACHE_LINE) {
      sum += getByte(at);
    }
    consume(sum);
  }

  /**
   * Keeps the compiler from dropping the reads, made only to warm the cache, that gave this sum.
   */
  public static void consume(long sum) {
    if (sum == NEVER) {
      Thread.onSpinWait();
    }
  }

  public static void fill(long address, long length, byte value) {
    UNSAFE.setMemory(address, length, value);
  }

  /** The two ranges must not overlap. */
  public static void copy(long from, long to, long length) {
    if (length >= Long.BYTES && length <= 2 * BLOCK) {
      // Four words that overlap cover any such length, with no branch to mispredict.
      long last = length - Long.BYTES;
      long second = Math.min(Long.BYTES, last);
      putLong(to, getLong(from));
      putLong(to + second, getLong(from + second));
      putLong(to + last - second, getLong(from + last - second));
      putLong(to + last, getLong(from + last));
    } else if (length >= Integer.BYTES && length < Long.BYTES) {
      putInt(to, getInt(from));
      putInt(to + length - Integer.BYTES, getInt(from + length - Integer.BYTES));
    } else if (length <= LONGEST_BULK_COPY) {
      UNSAFE.copyMemory(from, to, length);
    } else {
      copyWords(from, to, length - Long.BYTES);
    }
  }

  private static void copyWords(long from, long to, long last) {
    for (long at = 0; at < last; at += Long.BYTES) {
      putLong(to + at, getLong(from + at));
    }
    putLong(to + last, getLong(from + last));
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    Objects.checkFromIndexSize(offset, length, from.length);
    UNSAFE.copyMemory(from, BYTE_ARRAY + offset, null, to, length);
  }

  public static void copy(int[] from, long to, int count) {
    Objects.checkFromIndexSize(0, count, from.length);
    UNSAFE.copyMemory(from, Unsafe.ARRAY_INT_BASE_OFFSET, null, to, (long) count * Integer.BYTES);
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, to.length);
    if (length <= LONGEST_BULK_COPY) {
      UNSAFE.copyMemory(null, from, to, BYTE_ARRAY + offset, length);
    } else {
      copyWords(from, to, BYTE_ARRAY + offset, length - Long.BYTES);
    }
  }

  /** As {@link #copy}, but quicker for a few bytes, since it may overwrite a whole block. */
  public static void copyShort(long from, byte[] to, int offset, int length) {
    if (length > 0
        && length <= BLOCK
        && offset >= 0
        && offset <= to.length - BLOCK
        && mayReadBlock(from)) {
      UNSAFE.putLong(to, BYTE_ARRAY + offset, getLong(from));
      UNSAFE.putLong(to, BYTE_ARRAY + offset + Long.BYTES, getLong(from + Long.BYTES));
    } else if (length > BLOCK && length <= 4 * BLOCK) {
      Objects.checkFromIndexSize(offset, length, to.length);
      copyWords(from, to, BYTE_ARRAY + offset, length - Long.BYTES);
    } else if (length != 0) {
      copy(from, to, offset, length);
    }
  }

  private static void copyWords(long from, byte[] to, long offset, int last) {
    for (int at = 0; at < last; at += Long.BYTES) {
      UNSAFE.putLong(to, offset + at, getLong(from + at));
    }
    UNSAFE.putLong(to, offset + last, getLong(from + last));
  }

  public static byte[] bytes(long address, int length) {
    byte[] bytes = new byte[length];
    copy(address, bytes, 0, length);
    return bytes;
  }

  /** A bounds-checked view, for libraries that take segments or buffers. */
  public static MemorySegment segment(long address, long length) {
    return MemorySegment.ofAddress(address).reinterpret(length);
  }
}
