package io.tabledelta.connectors.json;

import io.tabledelta.binary.TextBuffer;
import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/** The backslash escapes of JSON strings. */
final class Escapes {
  private static final String LETTERS = "\"\\/bfnrt";
  private static final String MEANINGS = "\"\\/\b\f\n\r\t";
  private static final int UNIT_LENGTH = 6;

  private Escapes() {}

  /** How many bytes the escape here has, a surrogate pair being one; 0 if it is not valid. */
  static int length(long at, long end) {
    if (at + 1 < end && LETTERS.indexOf(Memory.getByte(at + 1)) >= 0) {
      return 2;
    }
    int unit = unit(at, end);
    if (unit < 0 || !Character.isSurrogate((char) unit)) {
      return unit < 0 ? 0 : UNIT_LENGTH;
    }
    return Character.isSurrogatePair((char) unit, (char) unit(at + UNIT_LENGTH, end))
        ? 2 * UNIT_LENGTH
        : 0;
  }

  /** The UTF-16 unit that is spelled in hex digits here, or -1. */
  private static int unit(long at, long end) {
    if (end - at < UNIT_LENGTH || Memory.getByte(at) != '\\' || Memory.getByte(at + 1) != 'u') {
      return -1;
    }
    int unit = 0;
    for (int i = 2; i < UNIT_LENGTH; i++) {
      unit = unit << 4 | Character.digit(Memory.getByte(at + i), 16);
    }
    return Math.max(unit, -1);
  }

  /** Sets a cell to the text between a valid string's quotes. */
  static void decode(long start, long end, Cells into, int row) {
    long copy = into.space((int) (end - start));
    long to = copy;
    for (long at = start; at < end; ) {
      byte next = Memory.getByte(at);
      int length = next == '\\' ? length(at, end) : 0;
      if (length == 0) {
        Memory.putByte(to++, next);
      } else {
        to = putCharacter(character(at, length, end), to);
      }
      at += Math.max(length, 1);
    }
    into.set(row, copy, (int) (to - copy));
  }

  private static int character(long at, int length, long end) {
    return switch (length) {
      case 2 -> MEANINGS.charAt(LETTERS.indexOf(Memory.getByte(at + 1)));
      case UNIT_LENGTH -> unit(at, end);
      default -> Character.toCodePoint((char) unit(at, end), (char) unit(at + UNIT_LENGTH, end));
    };
  }

  private static long putCharacter(int point, long to) {
    int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x1_0000 ? 2 : 3;
    Memory.putByte(to, (byte) (more == 0 ? point : (0xFF80 >> more) | (point >> (6 * more))));
    for (int i = 1; i <= more; i++) {
      Memory.putByte(to + i, (byte) (0x80 | ((point >> (6 * (more - i))) & 0x3F)));
    }
    return to + more + 1;
  }

  /** Adds UTF-8 text as a JSON string. */
  static void encode(long address, int length, TextBuffer into) {
    into.add('"');
    long plain = address;
    for (long at = address + countPlain(address, length); at < address + length; at++) {
      int next = Memory.getByte(at) & 0xFF;
      if (next < ' ' || next == '"' || next == '\\') {
        into.add(plain, (int) (at - plain));
        int brief = MEANINGS.indexOf(next);
        into.add(brief >= 0 ? "\\" + LETTERS.charAt(brief) : "\\u%04x".formatted(next));
        plain = at + 1;
      }
    }
    into.add(plain, (int) (address + length - plain));
    into.add('"');
  }

  /** How many of the first bytes are surely written as they are, judged a word at a time. */
  private static int countPlain(long address, int length) {
    int count = 0;
    while (count + Long.BYTES <= length
        && JsonScanner.stops(Memory.getLong(address + count)) == 0) {
      count += Long.BYTES;
    }
    return count;
  }
}
