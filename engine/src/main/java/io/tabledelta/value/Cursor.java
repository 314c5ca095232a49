package io.tabledelta.value;

import io.tabledelta.memory.Memory;

/** A position in the UTF-8 bytes of one cell. */
final class Cursor {
  static final int END = -1;

  long position;
  private long end;

  void reset(long address, int length) {
    position = address;
    end = address + length;
  }

  /** How many bytes are left. */
  int left() {
    return (int) (end - position);
  }

  boolean atEnd() {
    return position == end;
  }

  int peek() {
    return peek(0);
  }

  int peek(int ahead) {
    return position + ahead < end ? Memory.getByte(position + ahead) & 0xFF : END;
  }

  boolean take(int expected) {
    boolean found = peek() == expected;
    position += found ? 1 : 0;
    return found;
  }

  /** Takes a word, given in lower case, in any letter case. */
  boolean takeWord(String word) {
    for (int i = 0; i < word.length(); i++) {
      int next = peek(i);
      if ((next >= 'A' && next <= 'Z' ? next | 0x20 : next) != word.charAt(i)) {
        return false;
      }
    }
    position += word.length();
    return true;
  }

  /** Takes all that is left, if it is this word. */
  boolean takeRest(String word) {
    return end - position == word.length() && takeWord(word);
  }

  /** How many digits follow. */
  int countDigits(int ahead) {
    int count = 0;
    while (isDigit(peek(ahead + count))) {
      count++;
    }
    return count;
  }

  /** Takes a number of {@code least} to {@code most} digits; -1 if there are fewer. */
  int takeNumber(int least, int most) {
    int number = 0;
    int count = 0;
    for (; count < most && isDigit(peek()); count++) {
      number = number * 10 + peek() - '0';
      position++;
    }
    return count < least ? -1 : number;
  }

  /** The character here, if it takes at most three bytes. */
  int peekCharacter() {
    int lead = peek();
    if (lead < 0xC0 || lead >= 0xF0) {
      return lead < 0x80 ? lead : END;
    }
    return lead < 0xE0
        ? (lead & 0x1F) << 6 | (peek(1) & 0x3F)
        : (lead & 0x0F) << 12 | (peek(1) & 0x3F) << 6 | (peek(2) & 0x3F);
  }

  void skip(int character) {
    position = Math.min(end, position + width(character));
  }

  /** Takes one space, which may be of the kinds that do not break. */
  boolean skipSpace() {
    int next = peekCharacter();
    if (isSpace(next)) {
      skip(next);
    }
    return isSpace(next);
  }

  static boolean isSpace(int character) {
    return character == ' ' || character == 0xA0 || character == 0x202F;
  }

  static int width(int character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
  }

  static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }
}
