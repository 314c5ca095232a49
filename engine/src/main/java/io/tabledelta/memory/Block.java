package io.tabledelta.memory;

import java.lang.foreign.Arena;

/** Zeroed native memory, aligned to 8 bytes. It lives until it or its allocator is closed. */
public final class Block implements AutoCloseable {
  private final Allocator owner;
  private final Arena arena;
  private final long address;
  private final long size;

  @SuppressWarnings("MustBeClosedChecker") // The block owns the arena.
  Block(Allocator owner, long size) {
    this.owner = owner;
    this.arena = Arena.ofShared();
    this.address = arena.allocate(size, Long.BYTES).address();
    this.size = size;
  }

  public long address() {
    return address;
  }

  public long size() {
    return size;
  }

  @Override
  public void close() {
    if (owner.release(this)) {
      arena.close();
    }
  }
}
