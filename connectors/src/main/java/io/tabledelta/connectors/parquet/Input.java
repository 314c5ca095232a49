package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.memory.Memory;

/**
 * A position in native bytes that never passes their end. A word may be read at any of them, since
 * at least 8 more bytes follow: the file's trailer, or a block's overhang.
 */
final class Input {
  private long next;
  private final long end;

  Input(long address, long size) {
    this.next = address;
    this.end = address + size;
  }

  long address() {
    return next;
  }

  long remaining() {
    return end - next;
  }

  /** Passes over {@code size} bytes, and returns their address. */
  long take(long size) {
    if (size < 0 || size > end - next) {
      throw new MalformedException("a page or the footer ends too early");
    }
    next += size;
    return next - size;
  }

  Input slice(long size) {
    return new Input(take(size), size);
  }

  /** The bytes that follow their 4-byte length. */
  Input counted() {
    return slice(Memory.getInt(take(Integer.BYTES)));
  }

  int unsignedByte() {
    return Memory.getByte(take(1)) & 0xFF;
  }

  long varint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      long part = unsignedByte();
      value |= (part & 0x7F) << shift;
      if (part < 0x80) {
        return value;
      }
    }
    throw new MalformedException("a number is too long");
  }

  long zigzag() {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }
}
