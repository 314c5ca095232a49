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
  final long delimiters;
  private final boolean spaceBefore;
  private final boolean spaceAfter;
  private final boolean isSpaced;

  FieldReader(Syntax syntax) {
    this.delimiters = ONES * syntax.delimiter();
    this.spaceBefore = syntax.spaceBefore();
    this.spaceAfter = syntax.spaceAfter();
    this.isSpaced = spaceBefore || spaceAfter;
  }

  /** The position of the separator after the field that starts here, or the record's end. */
  long endOf(int field, long start, long end) {
    long position = content(field, start, end);
    if (position < end && Memory.getByte(position) == '"') {
      position = closingQuote(position, end) + 1;
    }
    return Words.find(delimiters, position, end);
  }

  /** Where a field starts, given its record's start and its own end. */
  long startOf(int field, long record, long end) {
    byte last = end > record ? Memory.getByte(end - 1) : (byte) '"';
    // A field that ends in any other way has no quotes around it, and so no separator inside.
    boolean mayBeQuoted = last == '"' || last == ' ';
    long separator = mayBeQuoted ? Words.NONE : Words.findLast(delimiters, record, end);
    return separator != Words.NONE ? separator + 1 : seek(field, record, end);
  }

  /** Where a record's field starts. */
  long seek(int field, long start, long end) {
    long position = start;
    for (int passed = 0; passed < field; passed++) {
      position = endOf(passed, position, end) + 1;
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

  /** Sets a cell to the field that starts here, and returns its {@linkplain #endOf end}. */
  long read(int field, long start, long recordEnd, Cells into, int row) {
    long end = Words.find(delimiters, start, recordEnd);
    if (end <= start) {
      into.set(row, 0, Cells.NULL);
    } else if (!isSpaced && Memory.getByte(start) != '"') {
      into.set(row, start, (int) (end - start));
    } else {
      end = endOf(field, start, recordEnd);
      decode(field, start, end, into, row);
    }
    return end;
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
