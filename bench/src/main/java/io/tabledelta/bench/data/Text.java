package io.tabledelta.bench.data;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing run of UTF-8 bytes. */
final class Text {
  private byte[] bytes = new byte[64];
  private int size;

  Text add(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  Text add(String ascii) {
    ascii.chars().forEach(character -> add((char) character));
    return this;
  }

  Text add(byte[] word) {
    reserve(word.length);
    System.arraycopy(word, 0, bytes, size, word.length);
    size += word.length;
    return this;
  }

  Text number(long value) {
    int digits = 1;
    for (long rest = value / 10; rest > 0; rest /= 10) {
      digits++;
    }
    return padded(value, digits);
  }

  Text padded(long value, int digits) {
    reserve(digits);
    for (int at = size + digits - 1; at >= size; at--, value /= 10) {
      bytes[at] = (byte) ('0' + value % 10);
    }
    size += digits;
    return this;
  }

  /** Adds the lowest hexadecimal digits of {@code bits}. */
  Text hex(long bits, int digits) {
    for (int digit = digits - 1; digit >= 0; digit--) {
      add(Character.forDigit((int) (bits >>> (4 * digit)) & 15, 16));
    }
    return this;
  }

  int size() {
    return size;
  }

  Text clear() {
    size = 0;
    return this;
  }

  boolean sameAs(Text other) {
    return Arrays.equals(bytes, 0, size, other.bytes, 0, other.size);
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }

  private void reserve(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
