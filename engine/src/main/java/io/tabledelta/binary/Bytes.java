package io.tabledelta.binary;

import io.tabledelta.memory.Memory;

/**
 * A position in native bytes that never passes their end. A word may be read at any of them, so 8
 * more bytes must follow: a file's trailer, or a block's overhang.
 */
public final class Bytes {
  private long next;
  private final long end;

  public Bytes(long address, long size) {
    this.next = address;
    this.end = address + size;
  }

  public long address() {
    return next;
  }

  public long remaining() {
    return end - next;
  }

  /** Passes over {@code size} bytes, and returns their address. */
  public long take(long size) {
    if (size < 0 || size > end - next) {
      throw new MalformedException("some of its data ends too early");
    }
    next += size;
    return next - size;
  }

  public Bytes slice(long size) {
    return new Bytes(take(size), size);
  }

  /** The bytes that follow their 4-byte length. */
  public Bytes counted() {
    return slice(Memory.getInt(take(Integer.BYTES)));
  }

  public int unsignedByte() {
    return Memory.getByte(take(1)) & 0xFF;
  }

  public long varint() {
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

  public long zigzag() {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }
}
