package io.tabledelta.connectors.json;

import io.tabledelta.binary.Utf8;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.connectors.json.JsonScanner.Lead;
import io.tabledelta.memory.Memory;

/**
 * Where one line has the value of each column, and of what sort it is. For one thread.
 *
 * <p>Most lines have the members of the first, in the same order and with simple values. This takes
 * those in one loop, and leaves to the scanner whatever else there is, and every fault.
 */
final class LineValues {
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH = ONES << 7;
  private static final long NONE = -1;
  private static final int NULL = 0x6C6C_756E;
  private static final int TRUE = 0x6575_7274;
  private static final int FALS = 0x736C_6166;

  /** No step reads so far ahead of a position that it has checked. */
  private static final int MARGIN = 64;

  final long[] starts;
  final long[] ends;
  final int[] tokens;

  private final long limit;

  /** For the first {@code columns} of a text that ends at {@code end}. */
  LineValues(int columns, long end) {
    this.starts = new long[columns];
    this.ends = new long[columns];
    this.tokens = new int[columns];
    this.limit = end - MARGIN;
  }

  /**
   * Takes the first members of the object that a scanner has just opened, while each has the lead
   * of its column. Moves the scanner past them, and returns how many they are.
   */
  int takeRegular(JsonScanner scanner, Lead[] leads) {
    long at = scanner.position;
    int column = 0;
    for (int count = Math.min(leads.length, tokens.length); column < count; column++) {
      Lead lead = leads[column];
      long start = at + lead.length();
      long end = start < limit && lead.isAt(at) ? takeValue(start, column) : NONE;
      if (end == NONE) {
        break;
      }
      starts[column] = start;
      ends[column] = end;
      at = end;
    }
    if (column > 0) {
      scanner.moveAfterMember(at);
    }
    return column;
  }

  private long takeValue(long at, int column) {
    int word = Memory.getInt(at);
    if ((byte) word == '"') {
      tokens[column] = Token.STRING;
      return takeString(at + 1, column);
    }
    if ((byte) word <= '9') {
      return takeNumber((byte) word == '-' ? at + 1 : at, column);
    }
    tokens[column] = word == NULL ? Token.NULL : Token.BOOLEAN;
    if (word == NULL || word == TRUE) {
      return at + "true".length();
    }
    return word == FALS && Memory.getByte(at + Integer.BYTES) == 'e' ? at + "false".length() : NONE;
  }

  /** A turn of the loop takes two words, and no branch tells which of them has the stop. */
  private long takeString(long start, int column) {
    for (long at = start; at < limit; ) {
      int inFirst = index(JsonScanner.stops(Memory.getLong(at)));
      int inSecond = index(JsonScanner.stops(Memory.getLong(at + Long.BYTES)));
      int index = inFirst + (inFirst >>> 3) * inSecond;
      if (index == Memory.BLOCK) {
        at += Memory.BLOCK;
        continue;
      }
      at += index;
      byte stop = Memory.getByte(at);
      if (stop == '"') {
        return at + 1;
      }
      int length = stop < 0 ? takeBeyondAscii(at) : 0;
      if (stop == '\\') {
        tokens[column] = Token.ESCAPED_STRING;
        length = Escapes.length(at, limit);
      }
      if (length <= 0) {
        break;
      }
      at += length;
    }
    return NONE;
  }

  /** A second such character suggests a script beyond Latin, whose text is checked in runs. */
  private int takeBeyondAscii(long start) {
    int length = Utf8.sequenceLength(start, limit);
    if (length == 0 || Memory.getByte(start + length) >= 0) {
      return length;
    }
    long end = start;
    for (int index = Long.BYTES; index == Long.BYTES; end += index) {
      if (end >= limit || end - start > Cells.MAX_LENGTH) {
        return 0;
      }
      long word = Memory.getLong(end);
      // Bytes beyond ASCII become letters, at which nothing stops.
      index = index(JsonScanner.stops((word & ~HIGH) | ((word & HIGH) >>> 7) * '`'));
    }
    return Utf8.isValid(start, end - start) ? (int) (end - start) : 0;
  }

  private long takeNumber(long start, int column) {
    int whole = countDigits(start);
    long at = start + whole;
    boolean isSimple = whole > 0 && (whole == 1 || Memory.getByte(start) != '0');
    tokens[column] = whole <= ColumnType.WORD_DIGITS ? Token.INTEGER : Token.DECIMAL;
    if (Memory.getByte(at) == '.') {
      int decimals = countDigits(at + 1);
      isSimple &= decimals > 0;
      at += 1 + decimals;
      tokens[column] = Token.DECIMAL;
    }
    int next = Memory.getByte(at);
    return isSimple && (next < '0' || next == '}') ? at : NONE;
  }

  /** Counts no further than 24. */
  private static int countDigits(long at) {
    int count = digitsIn(at);
    if (count == Long.BYTES) {
      int second = digitsIn(at + Long.BYTES);
      count += second + (second >>> 3) * digitsIn(at + Memory.BLOCK);
    }
    return count;
  }

  private static int digitsIn(long at) {
    long values = Memory.getLong(at) ^ ONES * '0';
    return index((values | (values + ONES * (0x80 - 10))) & HIGH);
  }

  private static int index(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }
}
