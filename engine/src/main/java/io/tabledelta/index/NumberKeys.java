package io.tabledelta.index;

import io.tabledelta.column.Cells;
import io.tabledelta.value.CommonForm;
import io.tabledelta.value.Digits;

/**
 * The hash of a key that is a whole number, from which the number can be had back. That lets an
 * index see when keys are dense, as ids mostly are, and place them by number instead of at random.
 */
public final class NumberKeys {
  private static final long MIX = 0x9E37_79B9_7F4A_7C15L;
  private static final long UNMIX = 0xF1DE_83E1_9937_733DL;

  private static final long NO_NUMBER = -1;

  private NumberKeys() {}

  /** Sets the hash of each cell that is a word, or bytes that are a number. Returns if all are. */
  public static boolean hash(Cells cells, long[] hashes, long mask) {
    boolean isWord = cells.type().isWord();
    boolean all = true;
    for (int row = 0; row < cells.size(); row++) {
      int length = cells.length(row);
      long number = isWord ? cells.word(row) : parse(cells.address(row), length);
      if (isWord ? length == 0 : number >= 0) {
        long mixed = number * MIX;
        hashes[row] = (mixed ^ (mixed >>> 32)) & mask;
      } else {
        all = false;
      }
    }
    return all;
  }

  /** Whether the first cell is a number, so that all may be. */
  public static boolean startsWithNumber(Cells cells) {
    return cells.size() > 0
        && (cells.type().isWord() || parse(cells.address(0), cells.length(0)) >= 0);
  }

  /** The number that has this hash. For any other key it is as good as random. */
  public static long number(long hash) {
    return (hash ^ (hash >>> 32)) * UNMIX;
  }

  private static long parse(long address, int length) {
    if (CommonForm.isWholeNumber(address, length)) {
      return CommonForm.wholeNumber(address);
    }
    return length <= 0 || length > 2 * Long.BYTES ? NO_NUMBER : Digits.number(address, length);
  }
}
