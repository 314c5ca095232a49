package io.tabledelta.connectors.csv;

import static io.tabledelta.connectors.csv.Words.ONES;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Texts;
import java.util.BitSet;

/** Puts quotes on the fields that need them, or whose column always has them. */
record FieldQuoter(Syntax syntax, BitSet quoted) {
  /** Separators that no number, time or flag has. */
  private static final String NEVER_IN_WORDS = ",;\t|";

  /** Replaces some of the texts of a column, which has this type. */
  void quote(int column, ColumnType type, Cells texts) {
    boolean always = quoted.get(column);
    if (!always && type.isWord() && NEVER_IN_WORDS.indexOf(syntax.delimiter()) >= 0) {
      return;
    }
    for (int row = always ? 0 : nextToQuote(texts, 0);
        row < texts.size();
        row = always ? row + 1 : nextToQuote(texts, row + 1)) {
      if (!texts.isNull(row)) {
        enclose(texts, row);
      }
    }
  }

  private void enclose(Cells texts, int row) {
    requireQuotes(texts, row);
    long quotes = Words.repeat(syntax.quote());
    long start = texts.address(row);
    long end = start + texts.length(row);
    // Only text with a quote needs room for every byte to be doubled.
    long most = Words.find(quotes, start, end) < end ? 2 * (end - start) : end - start;
    long copy = texts.space(Math.toIntExact(most + 2));
    long next = copy;
    Memory.putByte(next++, syntax.quote());
    for (long from = start, found; from <= end; from = found + 1) {
      found = most == end - start ? end : Words.find(quotes, from, end);
      long piece = Math.min(found + 1, end) - from;
      Memory.copy(from, next, piece);
      Memory.putByte(next + piece, syntax.quote());
      next += piece + 1;
    }
    texts.set(row, copy, (int) (next - copy));
  }

  private void requireQuotes(Cells cells, int row) {
    if (syntax.quote() == Syntax.NO_QUOTE) {
      throw new TableDeltaException(
          ("The value %s is empty, or holds a separator or a line end, so a file with no quotes"
                  + " cannot store it. If --quote none is meant for the source alone, give it as"
                  + " --new-quote none.")
              .formatted(Texts.quote(cells.string(row))));
    }
  }

  /** The first row from this one on whose text needs quotes, or else their count. */
  private int nextToQuote(Cells texts, int from) {
    boolean hasQuotes = syntax.quote() != Syntax.NO_QUOTE;
    long delimiters = Words.repeat(syntax.delimiter());
    long quotes = hasQuotes ? Words.repeat(syntax.quote()) : delimiters;
    long[] addresses = texts.words();
    int[] lengths = texts.lengths();
    for (int row = from, size = texts.size(); row < size; row++) {
      long start = addresses[row];
      int length = lengths[row];
      if (length == 0
          || (length > 0
              && (hasSyntax(start, length, delimiters, quotes)
                  || (hasQuotes && seemsPadded(start, length))))) {
        return row;
      }
    }
    return texts.size();
  }

  /** Spaces at either end are quoted too, so that no reader takes them for padding. */
  private static boolean seemsPadded(long start, int length) {
    return (Memory.getByte(start) & 0xFF) <= ' ' || Memory.getByte(start + length - 1) == ' ';
  }

  /** Most cells are one block, whose length then costs no branch. */
  private static boolean hasSyntax(long start, int length, long delimiters, long quotes) {
    long found = 0;
    long at = start;
    int left = length;
    for (; left > Memory.BLOCK; left -= Long.BYTES, at += Long.BYTES) {
      found |= syntaxIn(Memory.getLong(at), delimiters, quotes);
    }
    boolean mayRead = Memory.mayReadBlock(at);
    long first = mayRead ? Memory.getLong(at) : Words.at(at, at + left);
    long second = mayRead ? Memory.getLong(at + Long.BYTES) : Words.at(at + Long.BYTES, at + left);
    found |= syntaxIn(first, delimiters, quotes) & Memory.mask(left, 0);
    found |= syntaxIn(second, delimiters, quotes) & Memory.mask(left, Long.BYTES);
    return (found & Words.HIGH) != 0;
  }

  /** Sets the high bit of the first separator, quote or line end, and of no byte before it. */
  private static long syntaxIn(long word, long delimiters, long quotes) {
    return (((word ^ delimiters) - ONES)
            | ((word ^ quotes) - ONES)
            | ((word ^ ONES * '\n') - ONES)
            | ((word ^ ONES * '\r') - ONES))
        & ~word;
  }
}
