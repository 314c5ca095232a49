package io.tabledelta.memory;

/** Native memory, aligned to 8 bytes. It lives until it or its allocator is closed. */
public final class Block implements AutoCloseable {
  private final Allocator owner;
  private final long address;
  private final long size;
  private final boolean spilled;

  Block(Allocator owner, long address, long size, boolean spilled) {
    this.owner = owner;
    this.address = address;
    this.size = size;
    this.spilled = spilled;
  }

  public long address() {
    return address;
  }

  public long size() {
    return size;
  }

  @Override
  public void close() {
    owner.free(this, spilled);
  }
}
