package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Domain;
import io.tabledelta.memory.Memory;
import org.jspecify.annotations.Nullable;

/** What PostgreSQL's text types hold. */
final class TextWithoutNul implements Domain {
  static final Domain DOMAIN = new TextWithoutNul();

  private TextWithoutNul() {}

  @Override
  public boolean surelyHolds(Cells cells) {
    return cells.isTame();
  }

  @Override
  public @Nullable String refusal(Cells cells, int row) {
    return hasNul(cells.address(row), cells.length(row))
        ? "PostgreSQL's text cannot hold the character NUL"
        : null;
  }

  /** Looks at eight bytes a turn, since every text of a load may pass here. */
  private static boolean hasNul(long address, int length) {
    if (length == 0) {
      return false;
    }
    int width = Math.min(length, Long.BYTES);
    long last = address + length - width;
    long padding = -1L << (4 * width) << (4 * width);
    long found =
        zeros(Memory.getPrefix(address, width) | padding)
            | zeros(Memory.getPrefix(last, width) | padding);
    for (long at = address + Long.BYTES; at < last; at += Long.BYTES) {
      found |= zeros(Memory.getLong(at));
    }
    return found != 0;
  }

  /** Not 0 if a byte of the word is. */
  private static long zeros(long word) {
    return (word - 0x0101_0101_0101_0101L) & ~word & 0x8080_8080_8080_8080L;
  }
}
