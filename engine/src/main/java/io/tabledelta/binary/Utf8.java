package io.tabledelta.binary;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/** Checks that text is UTF-8, since any other bytes would be lost on their way into a string. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final String FAULT = "a text is not valid UTF-8";

  // The states of a check, each of which is also the place of its successor in a word of NEXT.
  // The state 0 is invalid, and lasts.
  private static final int VALID = 6;
  private static final int ONE_MORE = 12;
  private static final int TWO_MORE = 18;
  private static final int THREE_MORE = 24;
  private static final int AFTER_E0 = 30;
  private static final int AFTER_ED = 36;
  private static final int AFTER_F0 = 42;
  private static final int AFTER_F4 = 48;
  private static final int STATE = 63;

  /** For each byte, the state that follows each other. So a step is one shift, with no branch. */
  private static final long[] NEXT = new long[256];

  static {
    allow(VALID, 0x00, 0x7F, VALID);
    allow(VALID, 0xC2, 0xDF, ONE_MORE);
    allow(VALID, 0xE0, 0xE0, AFTER_E0);
    allow(VALID, 0xE1, 0xEC, TWO_MORE);
    allow(VALID, 0xED, 0xED, AFTER_ED);
    allow(VALID, 0xEE, 0xEF, TWO_MORE);
    allow(VALID, 0xF0, 0xF0, AFTER_F0);
    allow(VALID, 0xF1, 0xF3, THREE_MORE);
    allow(VALID, 0xF4, 0xF4, AFTER_F4);
    allow(AFTER_E0, 0xA0, 0xBF, ONE_MORE);
    allow(AFTER_ED, 0x80, 0x9F, ONE_MORE);
    allow(AFTER_F0, 0x90, 0xBF, TWO_MORE);
    allow(AFTER_F4, 0x80, 0x8F, TWO_MORE);
    allow(THREE_MORE, 0x80, 0xBF, TWO_MORE);
    allow(TWO_MORE, 0x80, 0xBF, ONE_MORE);
    allow(ONE_MORE, 0x80, 0xBF, VALID);
  }

  private Utf8() {}

  private static void allow(int state, int least, int greatest, long next) {
    for (int unit = least; unit <= greatest; unit++) {
      NEXT[unit] |= next << state;
    }
  }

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
    long state = VALID;
    long at = address;
    while (end - at >= Memory.BLOCK) {
      long first = Memory.getLong(at);
      long second = Memory.getLong(at + Long.BYTES);
      if (((first | second) & HIGH_BITS) == 0 && (state & STATE) == VALID) {
        at = skipAscii(at + Memory.BLOCK, end);
      } else {
        state = afterWord(afterWord(state, first), second);
        at += Memory.BLOCK;
      }
    }
    for (; at < end; at += Long.BYTES) {
      state = afterWord(state, Memory.getPrefix(at, (int) Math.min(Long.BYTES, end - at)));
    }
    return (state & STATE) == VALID;
  }

  private static long afterWord(long state, long word) {
    long next = state;
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      next = NEXT[(int) (word >>> shift) & 0xFF] >>> next;
    }
    return next;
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
    long state = VALID;
    int length = 0;
    do {
      state = (NEXT[Memory.getByte(address + length++) & 0xFF] >>> state) & STATE;
    } while (state > VALID && length < end - address);
    return state == VALID ? length : 0;
  }
}
