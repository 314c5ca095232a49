package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.Words.HIGH;
import static io.tabledelta.connectors.csv.Words.ONES;
import static io.tabledelta.connectors.csv.Words.QUOTES;

import io.tabledelta.binary.Utf8;
import io.tabledelta.connectors.format.Lines;
import io.tabledelta.memory.Memory;

/**
 * Finds where a record ends, counts its fields, and checks its quotes and its UTF-8. A quote opens
 * a field only at its start, so {@code 5" disk} is plain text. For one thread.
 */
final class RecordScanner {
  private final byte delimiter;
  private final long delimiters;
  private final boolean spaceBefore;
  private final long end;
  private int fields;

  RecordScanner(Syntax syntax, long end) {
    this.delimiter = syntax.delimiter();
    this.delimiters = ONES * delimiter;
    this.spaceBefore = syntax.spaceBefore();
    this.end = end;
  }

  /** How many fields the last record had. */
  int fields() {
    return fields;
  }

  /**
   * Returns the position of the record's line end, or of the end of the text.
   *
   * <p>The loop's usual turn takes eight plain ASCII bytes and only counts their separators. It
   * stops at a byte that is a quote, beyond ASCII, or from 0x0A to 0x0F (which a tab is not).
   */
  long scan(long start) {
    int count = 1;
    long position = start;
    while (true) {
      long word = Words.at(position, end);
      long stops = (((word ^ ONES * 0x0F) - ONES * 6) | ((word ^ QUOTES) - ONES) | word) & HIGH;
      long separators = ~((word ^ delimiters) + ~HIGH) & HIGH;
      if (stops == 0) {
        count += Words.count(separators);
        position += Long.BYTES;
        continue;
      }
      count += Words.count(separators & (stops - 1) & ~stops);
      int index = Words.index(stops);
      position += index;
      byte stop = (byte) (word >>> (index * 8));
      if (Lines.isBreak(stop)) {
        fields = count;
        return position;
      }
      position =
          stop < 0
              ? skipCharacter(position)
              : stop == '"' && opensField(position, start) ? skipQuoted(position) : position + 1;
    }
  }

  private boolean opensField(long quote, long start) {
    if (quote == start) {
      return true;
    }
    byte before = Memory.getByte(quote - 1);
    return before == delimiter
        || (spaceBefore
            && before == ' '
            && quote - 1 > start
            && Memory.getByte(quote - 2) == delimiter);
  }

  private long skipQuoted(long opening) {
    long position = opening + 1;
    while (position < end) {
      long word = Words.at(position, end);
      long stops = (((word ^ QUOTES) - ONES) | word) & HIGH;
      if (stops == 0) {
        position += Long.BYTES;
        continue;
      }
      position += Words.index(stops);
      if (Memory.getByte(position) < 0) {
        position = skipCharacter(position);
        continue;
      }
      byte next = position + 1 < end ? Memory.getByte(position + 1) : (byte) '\n';
      if (next != '"') {
        return next == delimiter ? position + 1 : requireFieldEnd(opening, position + 1);
      }
      position += 2;
    }
    throw new Fault(
        opening,
        "a quote opens here and never closes. Close it, and double any quote inside the field.");
  }

  private long requireFieldEnd(long opening, long afterQuote) {
    long position = afterQuote;
    while (position < end && Memory.getByte(position) == ' ' && delimiter != ' ') {
      position++;
    }
    if (position < end
        && Memory.getByte(position) != delimiter
        && !Lines.isBreak(Memory.getByte(position))) {
      throw new Fault(
          opening,
          "a quote opens here, and text follows the quote that closes it. Close it at the field's"
              + " end, and double any quote inside; or check the separator (--delimiter).");
    }
    return position;
  }

  private long skipCharacter(long position) {
    int length = Utf8.sequenceLength(position, end);
    if (length == 0) {
      throw new Fault(
          position,
          "the text is not valid UTF-8. Name its encoding, as in --encoding windows-1252.");
    }
    return position + length;
  }
}
