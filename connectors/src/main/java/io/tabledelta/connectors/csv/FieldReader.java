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
   * <p>Up to its first quote, a record is cut 64 bytes at a time: their separators become the bits
   * of one word, so the one branch that is hard to predict is taken once for them all.
   *
   * @param starts room for a position for each field, and one more
   * @param limit how far whole words may be read
   */
  void split(long start, long end, long limit, long[] starts) {
    starts[0] = start;
    int field = 0;
    long quotes = 0;
    for (long block = start;
        field < lastField && quotes == 0 && limit - block >= Long.SIZE;
        block += Long.SIZE) {
      long separators = 0;
      for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
        long word = Memory.getLong(block + at);
        separators |= Words.gather(Words.all(word, delimiters)) << at;
        quotes |= Words.first(word, QUOTES);
      }
      for (; separators != 0 && quotes == 0 && field < lastField; separators &= separators - 1) {
        starts[++field] = block + Long.numberOfTrailingZeros(separators) + 1;
      }
    }
    for (; field < lastField; field++) {
      starts[field + 1] = Math.min(end, endOf(field, starts[field], end)) + 1;
    }
    starts[lastField + 1] = end + 1;
  }

  /** Where a later field starts, given where an earlier one does. */
  long skip(int from, int to, long start, long end) {
    long position = start;
    for (int field = from; field < to; ) {
      // Whole words with no quote are passed by counting their separators.
      long at = position;
      for (; end - at >= Long.BYTES; at += Long.BYTES) {
        long word = Memory.getLong(at);
        long separators = Words.all(word, delimiters);
        int count = Words.count(separators);
        if (Words.first(word, QUOTES) != 0 || field + count >= to) {
          break;
        }
        field += count;
        position =
            count == 0 ? position : at + Long.BYTES - (Long.numberOfLeadingZeros(separators) >>> 3);
      }
      position = Math.min(end, endOf(field++, position, end) + 1);
    }
    return position;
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
