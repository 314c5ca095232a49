package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.Words.ONES;
import static io.tabledelta.connectors.csv.Words.QUOTES;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/**
 * Cuts valid records into fields, and makes cells of them: views of the file, but for text with a
 * doubled quote. It never reads past the end that it is given, even if the file was overwritten.
 */
final class FieldReader {
  static final int BLOCK = Long.SIZE;

  private final long delimiters;
  private final boolean spaceBefore;
  private final boolean spaceAfter;
  private final int lastField;

  FieldReader(Syntax syntax) {
    this.delimiters = ONES * syntax.delimiter();
    this.spaceBefore = syntax.spaceBefore();
    this.spaceAfter = syntax.spaceAfter();
    this.lastField = syntax.fields() - 1;
  }

  /** The position of the separator or line end after the field that starts here. */
  long endOf(int field, long start, long end) {
    long position = content(field, start, end);
    if (position < end && Memory.getByte(position) == '"') {
      position = closingQuote(position, end) + 1;
    }
    return field < lastField
        ? Words.find(delimiters, position, end)
        : Words.findFieldEnd(delimiters, position, end);
  }

  /**
   * Finds where each field of a record starts, and where one after the last would.
   *
   * @param plainEnd a block may be read from any position before this; 0 if the record has quotes
   */
  void split(long start, long end, long plainEnd, long[] starts) {
    starts[0] = start;
    int field = 0;
    for (long block = start; field < lastField && block < plainEnd; block += BLOCK) {
      for (long bits = separators(block); bits != 0 && field < lastField; bits &= bits - 1) {
        starts[++field] = block + Long.numberOfTrailingZeros(bits) + 1;
      }
    }
    for (; field < lastField; field++) {
      starts[field + 1] = Math.min(end, endOf(field, starts[field], end)) + 1;
    }
    starts[lastField + 1] = end + 1;
  }

  /** Where a later field starts, given where an earlier one does. */
  long skip(int from, int to, long start, long end, long plainEnd) {
    int field = from;
    long position = start;
    for (long block = start; to - field > 1 && block < plainEnd; block += BLOCK) {
      long bits = separators(block);
      int passed = Math.min(Long.bitCount(bits), to - field);
      for (int i = 1; i < passed; i++) {
        bits &= bits - 1;
      }
      position = passed == 0 ? position : block + Long.numberOfTrailingZeros(bits) + 1;
      field += passed;
    }
    for (; field < to; field++) {
      position = endOf(field, position, end) + 1;
    }
    return Math.min(position, end);
  }

  /** A bit for each separator in a block, so that one branch that is hard to predict serves all. */
  private long separators(long block) {
    return separators(block, 0)
        | separators(block, 8)
        | separators(block, 16)
        | separators(block, 24)
        | separators(block, 32)
        | separators(block, 40)
        | separators(block, 48)
        | separators(block, 56);
  }

  private long separators(long block, int at) {
    return Words.gather(Words.all(Memory.getLong(block + at), delimiters)) << at;
  }

  private long content(int field, long start, long end) {
    return spaceBefore && field > 0 && start < end && Memory.getByte(start) == ' '
        ? start + 1
        : start;
  }

  private static long closingQuote(long opening, long end) {
    long quote = Words.find(QUOTES, opening + 1, end);
    while (quote + 1 < end && Memory.getByte(quote + 1) == '"') {
      quote = Words.find(QUOTES, quote + 2, end);
    }
    return quote;
  }

  /** Sets a cell to the field between two positions. */
  void decode(int field, long start, long end, Cells into, int row) {
    long from = content(field, start, end);
    if (from < end && Memory.getByte(from) == '"') {
      unquote(from, end, into, row);
      return;
    }
    long to = spaceAfter && from < end && Memory.getByte(end - 1) == ' ' ? end - 1 : end;
    if (to > from) {
      into.set(row, from, (int) (to - from));
    } else {
      into.set(row, 0, Cells.NULL);
    }
  }

  private static void unquote(long opening, long end, Cells into, int row) {
    long quote = Words.find(QUOTES, opening + 1, end);
    if (quote + 1 >= end || Memory.getByte(quote + 1) != '"') {
      into.set(row, opening + 1, (int) (quote - opening - 1));
      return;
    }
    long closing = closingQuote(opening, end);
    long copy = into.space((int) (closing - opening));
    int length = 0;
    for (long at = opening + 1; at < closing; at++) {
      byte character = Memory.getByte(at);
      Memory.putByte(copy + length++, character);
      at += character == '"' ? 1 : 0;
    }
    into.set(row, copy, length);
  }
}
