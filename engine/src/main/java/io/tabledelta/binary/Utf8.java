package io.tabledelta.binary;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/** Checks that text is UTF-8, since any other bytes would be lost on their way into a string. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final String FAULT = "a text is not valid UTF-8";

  private Utf8() {}

  public static boolean isAscii(long address, long length) {
    long bits = 0;
    int words = (int) (length >>> 3);
    for (int i = 0; i < words; i++) {
      bits |= Memory.getLong(address + 8L * i);
    }
    return ((bits | Memory.getPrefix(address + 8L * words, (int) length & 7)) & HIGH_BITS) == 0;
  }

  /** Checks a cell that is not NULL. */
  public static void check(Cells cells, int row) {
    check(cells.address(row), cells.length(row));
  }

  public static void check(long address, int length) {
    if (length == 0 || isAscii(address, length)) {
      return;
    }
    for (long end = address + length; address < end; ) {
      int lead = Memory.getByte(address++);
      if (lead < 0) {
        int more = Integer.numberOfLeadingZeros(~lead << 24) - 1;
        MalformedException.require(more >= 1 && more <= 3 && more <= end - address, FAULT);
        int point = lead & (0x3F >> more);
        for (int i = 0; i < more; i++) {
          int next = Memory.getByte(address++);
          MalformedException.require(next < -64, FAULT);
          point = point << 6 | (next & 0x3F);
        }
        int least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x1_0000;
        MalformedException.require(
            point >= least && point <= 0x10_FFFF && point >> 11 != 0xD800 >> 11, FAULT);
      }
    }
  }
}
