package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.Words.HIGH;
import static io.tabledelta.connectors.csv.Words.ONES;

import io.tabledelta.binary.Utf8;
import io.tabledelta.connectors.format.Lines;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Composition;

/**
 * Finds where a record ends, counts its fields, and checks its quotes and its UTF-8. A quote opens
 * a field only at its start, so {@code 5" disk} is plain text. For one thread.
 */
final class RecordScanner {
  private static final int STEP = 2 * Long.BYTES;

  /** With the last step, too few bytes for their separators to overflow a one-byte sum. */
  private static final int LONGEST_RUN = 15 * STEP;

  /** Where more text than this is beyond Latin, it is cheaper to check the cells that are read. */
  private static final int MOST_CHECKED = 16 << 10;

  private final byte delimiter;
  private final long delimiters;
  private final byte quote;
  private final long quotes;
  private final boolean spaceBefore;
  private final long end;

  /**
   * Beyond this, bytes are passed one at a time: the last few of the text, or all of them if the
   * quote is one that {@link #stops} does not know.
   */
  private final long lastRun;

  /** As a constant, this would be put together again in every turn of a loop on Arm. */
  private final long highSpaces;

  private long separators;
  private long next;

  private boolean tame = true;
  private long checked;

  RecordScanner(Syntax syntax, long end) {
    this.delimiter = syntax.delimiter();
    this.delimiters = ONES * delimiter;
    this.spaceBefore = syntax.spaceBefore();
    this.quote = syntax.quote();
    this.quotes = Words.repeat(quote);
    this.end = end;
    this.lastRun = quote == '"' || quote == Syntax.NO_QUOTE ? end - LONGEST_RUN - STEP : 0;
    this.highSpaces = HIGH | ONES * ' ';
  }

  /** How many fields the last record had. */
  int fields() {
    return (int) Math.min(separators + 1, Integer.MAX_VALUE);
  }

  /** Whether all that was scanned so far plainly has no NUL, and nothing to compose. */
  boolean isTame() {
    return tame;
  }

  /** Where the record after the last one starts. */
  long next() {
    return next;
  }

  /** Returns the position of the record's line end, or of the end of the text. */
  long scan(long start) {
    separators = 0;

    long position = start;
    while (true) {
      position = position <= lastRun ? skipPlain(position) : position;
      byte stop = position < end ? Memory.getByte(position) : (byte) '\n';
      if (Lines.isBreak(stop)) {
        next = stop == '\n' ? Math.min(position + 1, end) : Lines.skipBreak(position, end);
        return position;
      }
      position = pass(stop, position, start);
    }
  }

  /**
   * Counts the separators up to the next stop, or in the longest run that the counters can take.
   *
   * <p>A turn of the loop takes sixteen bytes. It counts in eight counters at once, one for each
   * byte of a word. The last turn needs no branch to tell which of its two words has the stop.
   */
  private long skipPlain(long from) {
    long delimiters = this.delimiters;
    long highSpaces = this.highSpaces;
    long last = from + LONGEST_RUN;
    long counters = 0;
    for (long position = from; ; position += STEP) {
      long first = Memory.getLong(position);
      long second = Memory.getLong(position + Long.BYTES);
      long firstSeparators = separators(first, delimiters);
      long secondSeparators = separators(second, delimiters);
      long firstStops = stops(first, firstSeparators, highSpaces);
      long secondStops = stops(second, secondSeparators, highSpaces);
      if (((firstStops | secondStops) & HIGH) != 0 || position == last) {
        firstStops &= HIGH;
        secondStops = (secondStops & HIGH) | Long.MIN_VALUE;
        long beforeFirst = (firstStops - 1) & ~firstStops;
        long inSecond = beforeFirst >> 63;
        counters += (firstSeparators & beforeFirst) >>> 7;
        counters += (secondSeparators & (secondStops - 1) & ~secondStops & inSecond) >>> 7;
        separators += (counters * ONES) >>> 56;
        return position + Words.index(firstStops) + (Words.index(secondStops) & inSecond);
      }
      counters += (firstSeparators >>> 7) + (secondSeparators >>> 7);
    }
  }

  /** Right for the bytes before the first that is not ASCII. */
  private static long separators(long word, long delimiters) {
    return (HIGH - (word ^ delimiters)) & HIGH;
  }

  /**
   * Sets the high bit of each stop: quotes, control characters that are no separator, and bytes
   * beyond ASCII. Flipping one bit swaps the quote with the space, which puts it next to the
   * control characters. Right up to the first stop.
   */
  private static long stops(long word, long separators, long highSpaces) {
    return ((highSpaces - (word ^ (ONES * 2))) & ~separators) | word;
  }

  private long pass(byte stop, long position, long start) {
    if (stop < 0) {
      return skipBeyondAscii(position, false);
    }
    tame &= stop != 0;
    separators += stop == delimiter ? 1 : 0;
    return stop == quote && opensField(position, start) ? skipQuoted(position) : position + 1;
  }

  private boolean opensField(long position, long start) {
    if (position == start) {
      return true;
    }
    byte before = Memory.getByte(position - 1);
    return before == delimiter
        || (spaceBefore
            && before == ' '
            && position - 1 > start
            && Memory.getByte(position - 2) == delimiter);
  }

  /**
   * Passes a quoted field, and those that follow it at once. A field has closed at the first other
   * byte after an odd number of quotes, so doubled ones cost no branch.
   */
  private long skipQuoted(long first) {
    long opening = first;
    long position = opening + 1;
    long oddBefore = 0;
    while (position <= end) {
      long word = Words.at(position, end);
      long found = separators(word, quotes) & ~word;
      long odd = found * ONES ^ oddBefore;
      long stops = ((odd & ~found) | separators(word, 0) | word) & HIGH;
      if (stops == 0) {
        position += Long.BYTES;
        oddBefore = odd >> 63;
        continue;
      }
      position += Words.index(stops);
      oddBefore = 0;
      byte stop = position < end ? Memory.getByte(position) : (byte) '\n';
      if ((odd & stops & -stops) == 0) {
        tame &= stop != 0;
        position = stop == 0 ? position + 1 : skipBeyondAscii(position, true);
      } else if (stop != delimiter) {
        return requireFieldEnd(opening, position);
      } else if (position + 1 < end && Memory.getByte(position + 1) == quote) {
        separators++;
        opening = position + 1;
        position = opening + 1;
      } else {
        return position;
      }
    }
    throw new Fault(
        opening,
        "a quote opens here and never closes. Close it, and double any quote inside the field;"
            + " or, if quotes are plain text in this file, use --quote none; or, if they are"
            + " escaped as \\\", --escape '\\'.");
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
              + " end, and double any quote inside; or check the separator (--delimiter) and the quote"
              + " (--quote); or, if quotes are escaped as \\\", use --escape '\\'.");
    }
    return position;
  }

  /** A second such character suggests a script beyond Latin, whose text is checked in runs. */
  private long skipBeyondAscii(long position, boolean isQuoted) {
    long next = skipCharacter(position);
    return next <= lastRun && Memory.getByte(next) < 0 ? skipText(next, isQuoted) : next;
  }

  /** Passes valid text up to a quote, a control character or a word of ASCII; or else nothing. */
  private long skipText(long from, boolean isQuoted) {
    long to = from;
    long count = 0;
    for (; to < from + LONGEST_RUN; to += Long.BYTES) {
      long word = Memory.getLong(to);
      if ((word & HIGH) == 0) {
        break;
      }
      long ascii = word & ~HIGH;
      long found = separators(ascii, delimiters) & ~word;
      long stops = stops(ascii, found, highSpaces) & ~word & HIGH;
      count += Words.count(found & (stops - 1) & ~stops);
      if (stops != 0) {
        to += Words.index(stops);
        break;
      }
    }
    while (to > from && Utf8.isContinuation(Memory.getByte(to))) {
      to--;
    }
    if (!Utf8.isValid(from, to - from)) {
      return from;
    }
    separators += isQuoted ? 0 : count;
    checkComposed(from, (int) (to - from));
    return to;
  }

  private long skipCharacter(long position) {
    int length = Utf8.sequenceLength(position, end);
    if (length == 0) {
      throw new Fault(
          position,
          "the text is not valid UTF-8. Name its encoding, as in --encoding windows-1252.");
    }
    if (!Composition.isStable(Memory.getByte(position))) {
      checkComposed(position, length);
    }
    return position + length;
  }

  private void checkComposed(long address, int length) {
    checked += length;
    tame = tame && checked <= MOST_CHECKED && !Composition.mayChange(address, length);
  }
}
