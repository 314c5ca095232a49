package io.tabledelta.connectors.csv;

import io.tabledelta.memory.Memory;

/** Searches eight bytes at a time. A match is the high bit of its byte in the result. */
final class Words {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH = ONES << 7;
  static final long QUOTES = ONES * '"';

  private static final long LOW = ~HIGH;
  private static final long LINE_FEEDS = ONES * '\n';

  private Words() {}

  /** The word at an address. Bytes from {@code end} on read as line feeds. */
  static long at(long address, long end) {
    return end - address >= Long.BYTES ? Memory.getLong(address) : last(address, end);
  }

  private static long last(long address, long end) {
    int left = (int) Math.max(0, end - address);
    return (left == 0 ? 0 : Memory.getPrefix(address, left)) | LINE_FEEDS << (left * 8);
  }

  /** Every byte that equals the repeated one. */
  static long all(long word, long repeated) {
    long difference = word ^ repeated;
    return ~(((difference & LOW) + LOW) | difference) & HIGH;
  }

  /** The first byte that equals the repeated one, and perhaps others after it. */
  static long first(long word, long repeated) {
    long difference = word ^ repeated;
    return (difference - ONES) & ~difference & HIGH;
  }

  /** The matches as the low eight bits, in order. */
  static long gather(long matches) {
    return (matches * 0x0002040810204081L) >>> 56;
  }

  /** The position of the first match. */
  static int index(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }

  /** The first such byte from {@code position} on, or {@code end}. */
  static long find(long repeated, long position, long end) {
    for (long at = position; at < end; at += Long.BYTES) {
      long matches = first(at(at, end), repeated);
      if (matches != 0) {
        return at + index(matches);
      }
    }
    return end;
  }

  /** The first delimiter or line end from {@code position} on, or {@code end}. */
  static long findFieldEnd(long delimiters, long position, long end) {
    for (long at = position; ; at += Long.BYTES) {
      long word = at(at, end);
      long matches = first(word, delimiters) | first(word, LINE_FEEDS) | first(word, ONES * '\r');
      if (matches != 0) {
        return Math.min(end, at + index(matches));
      }
    }
  }
}
