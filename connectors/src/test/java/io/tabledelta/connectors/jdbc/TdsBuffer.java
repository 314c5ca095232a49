package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayOutputStream;
import java.util.stream.IntStream;

/** A TDS message being written, little-endian. */
final class TdsBuffer extends ByteArrayOutputStream {
  TdsBuffer number(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      write((int) (value >> (8 * i)));
    }
    return this;
  }

  TdsBuffer bytes(int... values) {
    IntStream.of(values).forEach(this::write);
    return this;
  }

  /** Text after its count of characters, which takes {@code countBytes}. */
  TdsBuffer text(String text, int countBytes) {
    number(text.length(), countBytes).writeBytes(text.getBytes(UTF_16LE));
    return this;
  }

  /** Bytes after their count, which takes {@code countBytes}. */
  TdsBuffer counted(byte[] bytes, int countBytes) {
    number(bytes.length, countBytes).writeBytes(bytes);
    return this;
  }

  TdsBuffer token(int token, TdsBuffer body) {
    return bytes(token).counted(body.toByteArray(), 2);
  }

  TdsBuffer done(int status, long rows) {
    return bytes(0xFD).number(status, 2).number(0, 2).number(rows, 8);
  }
}
