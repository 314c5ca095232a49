package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.Words.ONES;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;

/**
 * Cuts valid records into fields, and makes cells of them: views of the file, but for text with a
 * doubled quote. It never reads past the end that it is given, even if the file was overwritten.
 */
final class FieldReader {
  final long delimiters;
  final long quotes;
  private final byte quote;
  private final boolean spaceBefore;
  private final boolean spaceAfter;
  private final boolean isSpaced;

  FieldReader(Syntax syntax) {
    this.delimiters = ONES * syntax.delimiter();
    this.quote = syntax.quote();
    this.quotes = Words.repeat(quote);
    this.spaceBefore = syntax.spaceBefore();
    this.spaceAfter = syntax.spaceAfter();
    this.isSpaced = spaceBefore || spaceAfter;
  }

  /** The position of the separator after the field that starts here, or the record's end. */
  long endOf(int field, long start, long end) {
    long position = content(field, start, end);
    if (position < end && Memory.getByte(position) == quote) {
      position = closingQuote(position, end) + 1;
    }
    return Words.find(delimiters, position, end);
  }

  /** Where a field starts, given its record's start and its own end. */
  long startOf(int field, long record, long end) {
    byte last = end > record ? Memory.getByte(end - 1) : quote;
    // A field that ends in any other way has no quotes around it, and so no separator inside.
    boolean mayBeQuoted = last == quote || last == ' ';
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

  boolean isQuoted(long start) {
    return Memory.getByte(start) == quote;
  }

  /** The position of the quote that closes a field, or {@code end}. */
  long closingQuote(long opening, long end) {
    long found = Words.find(quotes, opening + 1, end);
    while (isDoubled(found, end)) {
      found = Words.find(quotes, found + 2, end);
    }
    return found;
  }

  /** Sets a cell to the field that starts here, and returns its {@linkplain #endOf end}. */
  long read(int field, long start, long recordEnd, Cells into, int row) {
    long end = Words.find(delimiters, start, recordEnd);
    if (end <= start) {
      into.set(row, 0, Cells.NULL);
    } else if (isSpaced) {
      end = endOf(field, start, recordEnd);
      decode(field, start, end, into, row);
    } else if (isQuoted(start)) {
      end = Words.find(delimiters, unquote(start, recordEnd, into, row) + 1, recordEnd);
    } else {
      into.set(row, start, (int) (end - start));
    }
    return end;
  }

  /** Sets a cell to the field between two positions. */
  void decode(int field, long start, long end, Cells into, int row) {
    long from = content(field, start, end);
    if (from < end && Memory.getByte(from) == quote) {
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

  /** Returns the position of the closing quote, or {@code end}. */
  private long unquote(long opening, long end, Cells into, int row) {
    long from = opening + 1;
    long found = Words.find(quotes, from, end);
    if (!isDoubled(found, end)) {
      into.set(row, from, (int) (found - from));
      return found;
    }
    long closing = closingQuote(found + 1, end);
    long copy = into.space((int) (closing - opening));
    long next = copy;
    while (from < closing) {
      long piece = Math.min(found + 1, closing) - from;
      Memory.copy(from, next, piece);
      next += piece;
      from = found + 2;
      found = Words.find(quotes, from, closing);
    }
    into.set(row, copy, (int) (next - copy));
    return closing;
  }

  private boolean isDoubled(long found, long end) {
    return found + 1 < end && Memory.getByte(found + 1) == quote;
  }
}
