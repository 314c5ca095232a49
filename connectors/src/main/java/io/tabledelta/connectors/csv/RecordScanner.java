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
   * <p>The loop's usual turn takes sixteen plain ASCII bytes and only counts their separators.
   */
  long scan(long start) {
    long delimiters = this.delimiters;
    long count = 1;
    long position = start;
    while (true) {
      long word;
      long next;
      if (end - position >= 2 * Long.BYTES) {
        word = Memory.getLong(position);
        next = Memory.getLong(position + Long.BYTES);
      } else {
        word = Words.at(position, end);
        next = Words.at(position + Long.BYTES, end);
      }
      long separators = separators(word, delimiters);
      long nextSeparators = separators(next, delimiters);
      long stops = stops(word, separators);
      long nextStops = stops(next, nextSeparators);
      if ((stops | nextStops) == 0) {
        count += ((separators >>> 7) + (nextSeparators >>> 7)) * ONES >>> 56;
        position += 2 * Long.BYTES;
        continue;
      }
      // With no branch: all ones if the stop is in the second word.
      long second = ((stops - 1) & ~stops) >> 63;
      long before = (separators & (stops - 1) & ~stops) >>> 7;
      count +=
          (before + ((nextSeparators & (nextStops - 1) & ~nextStops & second) >>> 7)) * ONES >>> 56;
      position += Words.index(stops) + (Words.index(nextStops) & second);
      byte stop = position < end ? Memory.getByte(position) : (byte) '\n';
      if (Lines.isBreak(stop)) {
        fields = (int) Math.min(count, Integer.MAX_VALUE);
        return position;
      }
      position = pass(stop, position, start);
    }
  }

  /** Right for the bytes up to the first that is not ASCII. */
  private static long separators(long word, long delimiters) {
    return ~((word ^ delimiters) + ~HIGH) & HIGH;
  }

  /**
   * The quotes, control characters and bytes beyond ASCII, separators aside. Flipping one bit swaps
   * the quote with the space, which puts it next to the control characters.
   */
  private static long stops(long word, long separators) {
    return (~(((word ^ ONES * 2) + ONES * 0x5F) | separators) | word) & HIGH;
  }

  private long pass(byte stop, long position, long start) {
    if (stop < 0) {
      return skipCharacter(position);
    }
    return stop == '"' && opensField(position, start) ? skipQuoted(position) : position + 1;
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
