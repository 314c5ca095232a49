package io.tabledelta.binary;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/** Checks that text is UTF-8, since any other bytes would be lost on their way into a string. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final String FAULT = "a text is not valid UTF-8";

  private Utf8() {}

  /** Checks a cell that is not NULL. */
  public static void check(Cells cells, int row) {
    check(cells.address(row), cells.length(row));
  }

  /** Checks the cells from {@code first} on. Neighbours in memory are checked as one text. */
  public static void checkFrom(Cells cells, int first) {
    long start = 0;
    long end = 0;
    for (int row = first; row < cells.size(); row++) {
      if (cells.length(row) > 0) {
        long address = cells.address(row);
        if (!continuesAt(end, address)) {
          check(start, end - start);
          start = address;
        }
        end = address + cells.length(row);
      }
    }
    check(start, end - start);
  }

  /** A 4-byte length may lie between two texts, if it reads as ASCII. */
  private static boolean continuesAt(long end, long address) {
    return address == end
        ? !isContinuation(Memory.getByte(address))
        : address == end + Integer.BYTES && (Memory.getInt(end) & (int) HIGH_BITS) == 0;
  }

  public static void check(long address, long length) {
    MalformedException.require(isValid(address, length), FAULT);
  }

  public static boolean isValid(long address, long length) {
    return (length <= 8 * Long.BYTES && Memory.isAscii(address, length))
        || hasValidSequences(address, length);
  }

  private static boolean hasValidSequences(long address, long length) {
    long end = address + length;
    for (long at = skipAscii(address, end); at < end; at = skipAscii(at, end)) {
      int sequence = Memory.getByte(at) >= 0 ? 1 : sequenceLength(at, end);
      if (sequence == 0) {
        return false;
      }
      at += sequence;
    }
    return true;
  }

  /** Whether a byte goes on with a character, and starts none. */
  public static boolean isContinuation(byte unit) {
    return unit < -64;
  }

  /** Stops at the first other byte, or less than a word before the end. */
  private static long skipAscii(long address, long end) {
    for (; address + 4 * Long.BYTES <= end; address += 4 * Long.BYTES) {
      long bits =
          Memory.getLong(address)
              | Memory.getLong(address + 8)
              | Memory.getLong(address + 16)
              | Memory.getLong(address + 24);
      if ((bits & HIGH_BITS) != 0) {
        break;
      }
    }
    for (; address + Long.BYTES <= end; address += Long.BYTES) {
      long high = Memory.getLong(address) & HIGH_BITS;
      if (high != 0) {
        return address + (Long.numberOfTrailingZeros(high) >>> 3);
      }
    }
    return address;
  }

  /** How many bytes the character beyond ASCII at this address has; 0 if it is not valid. */
  public static int sequenceLength(long address, long end) {
    int lead = Memory.getByte(address);
    int more = Integer.numberOfLeadingZeros(~lead << 24) - 1;
    if (more < 1 || more > 3 || more >= end - address) {
      return 0;
    }
    int point = lead & (0x3F >> more);
    for (int i = 1; i <= more; i++) {
      byte next = Memory.getByte(address + i);
      if (!isContinuation(next)) {
        return 0;
      }
      point = point << 6 | (next & 0x3F);
    }
    int least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x1_0000;
    return point >= least && point <= 0x10_FFFF && point >> 11 != 0xD800 >> 11 ? more + 1 : 0;
  }
}
