package io.tabledelta.versions;

import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.column.Batch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;

/**
 * A growing off-heap set of keys, each with a few bytes for its user's notes. Many threads may look
 * keys up once none adds any.
 *
 * <p>A slot is a key's hash and its entry's address. An entry is the notes, the key's length as an
 * int, and the key.
 */
public final class KeyTable implements AutoCloseable {
  public static final long ABSENT = 0;
  private static final int SLOT_BYTES = 16;
  private static final int TOUCHED_AT_ONCE = 64;

  private final int noteBytes;
  private final Allocator allocator;
  private final Region entries;
  private Block slots;
  private long size;

  public KeyTable(int noteBytes, Allocator allocator) {
    this.noteBytes = noteBytes;
    this.allocator = allocator;
    this.entries = new Region(allocator);
    this.slots = allocator.allocate(64L * SLOT_BYTES);
  }

  public long size() {
    return size;
  }

  /** The address of the notes on a row's key, or {@link #ABSENT}. */
  public long find(KeyEncoder keys, int row) {
    return Memory.getLong(slotOf(keys, row) + Long.BYTES);
  }

  /** The address of the notes on a row's key, which are all zero if it is new. */
  public long add(KeyEncoder keys, int row) {
    long slot = slotOf(keys, row);
    long entry = Memory.getLong(slot + Long.BYTES);
    if (entry == ABSENT) {
      int length = keys.encoded().length(row);
      entry = entries.allocate((long) noteBytes + Integer.BYTES + length);
      Memory.putInt(entry + noteBytes, length);
      Memory.copy(keys.encoded().address(row), entry + noteBytes + Integer.BYTES, length);
      Memory.putLong(slot, keys.hash(row));
      Memory.putLong(slot + Long.BYTES, entry);
      if (++size * SLOT_BYTES > slots.size() / 4 * 3) {
        grow();
      }
    }
    return entry;
  }

  /**
   * At every so many rows, asks for the next ones' slots and entries at once, to overlap the
   * misses.
   */
  public void touchAhead(KeyEncoder keys, int row, int rows) {
    touchAhead(keys, Batch.EveryRow.ROWS, 0, row, rows);
  }

  /** The same for a loop through {@code rows[from..to)}, which has come to {@code next}. */
  void touchAhead(KeyEncoder keys, int[] rows, int from, int next, int to) {
    if ((next - from) % TOUCHED_AT_ONCE == 0) {
      touch(keys, rows, next, Math.min(to - next, TOUCHED_AT_ONCE));
    }
  }

  /** The loops that miss the cache have no branch that waits for what they read. */
  private void touch(KeyEncoder keys, int[] rows, int first, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.getLong(home(keys.hash(rows[first + i])));
    }
    long[] lengths = new long[count];
    for (int i = 0; i < count; i++) {
      long slot = withHash(home(keys.hash(rows[first + i])), keys.hash(rows[first + i]));
      long entry = Memory.getLong(slot + Long.BYTES);
      lengths[i] = entry == ABSENT ? slot : entry + noteBytes;
    }
    for (long length : lengths) {
      sum += Memory.getByte(length) + Memory.getByte(Memory.withinPage(length, Memory.BLOCK));
    }
    Memory.consume(sum);
  }

  /** Adds a row's key, and returns whether it was new. */
  public boolean addIfAbsent(KeyEncoder keys, int row) {
    long before = size;
    add(keys, row);
    return size > before;
  }

  /** The slot that has the key, or else the free one where it belongs. */
  private long slotOf(KeyEncoder keys, int row) {
    long hash = keys.hash(row);
    int length = keys.encoded().length(row);
    for (long slot = withHash(home(hash), hash); ; slot = withHash(next(slot), hash)) {
      long entry = Memory.getLong(slot + Long.BYTES);
      if (entry == ABSENT
          || (Memory.getInt(entry + noteBytes) == length
              && Memory.equal(
                  entry + noteBytes + Integer.BYTES, keys.encoded().address(row), length))) {
        return slot;
      }
    }
  }

  /** The first slot from this one on that has the hash, or is free. */
  private long withHash(long from, long hash) {
    long slot = from;
    while (Memory.getLong(slot) != hash && Memory.getLong(slot + Long.BYTES) != ABSENT) {
      slot = next(slot);
    }
    return slot;
  }

  private void grow() {
    try (Block old = slots) {
      slots = allocator.allocate(old.size() * 2);
      for (long from = old.address(); from < old.address() + old.size(); from += SLOT_BYTES) {
        if (Memory.getLong(from + Long.BYTES) != ABSENT) {
          long slot = home(Memory.getLong(from));
          while (Memory.getLong(slot + Long.BYTES) != ABSENT) {
            slot = next(slot);
          }
          Memory.putLong(slot, Memory.getLong(from));
          Memory.putLong(slot + Long.BYTES, Memory.getLong(from + Long.BYTES));
        }
      }
    }
  }

  private long home(long hash) {
    return slots.address()
        + Math.unsignedMultiplyHigh(hash, slots.size() / SLOT_BYTES) * SLOT_BYTES;
  }

  private long next(long slot) {
    return slot + SLOT_BYTES == slots.address() + slots.size()
        ? slots.address()
        : slot + SLOT_BYTES;
  }

  @Override
  public void close() {
    slots.close();
    entries.close();
  }
}
