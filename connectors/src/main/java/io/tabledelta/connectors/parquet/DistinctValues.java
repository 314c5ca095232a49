package io.tabledelta.connectors.parquet;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;

/** Numbers stored values in the order in which they first come. */
final class DistinctValues implements AutoCloseable {
  private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

  private final Cells values;
  private final boolean isWord;
  private final boolean copies;

  /** Open addressing: 0, or a hash above one more than its value's number. */
  private long[] slots = new long[256];

  private long bytes;

  /** Unless it {@code copies} them, the values' bytes must outlive it. */
  DistinctValues(ColumnType type, boolean copies, Allocator allocator) {
    this.values = new Cells(type, allocator);
    this.isWord = type.isWord();
    this.copies = copies;
  }

  Cells values() {
    return values;
  }

  int size() {
    return values.size();
  }

  /** No less than the values take in a page. */
  long bytes() {
    return bytes;
  }

  /** Adds the cells that are not NULL, lists their numbers, and returns how many those are. */
  int addAll(Cells cells, int[] numbers) {
    int count = 0;
    for (int row = 0; row < cells.size(); row++) {
      if (!cells.isNull(row)) {
        numbers[count++] = numberOf(cells, row);
      }
    }
    return count;
  }

  /** Lets go of what only adding needs. No more may be added. */
  void seal() {
    slots = new long[0];
  }

  private int numberOf(Cells cells, int row) {
    int hash = (int) (hash(cells.word(row), cells.length(row)) >>> Integer.SIZE);
    for (int at = hash; ; at++) {
      long slot = slots[at & (slots.length - 1)];
      if (slot == 0) {
        return add(cells, row, hash, at & (slots.length - 1));
      }
      if ((int) (slot >>> Integer.SIZE) == hash && cells.identical(row, values, (int) slot - 1)) {
        return (int) slot - 1;
      }
    }
  }

  private long hash(long word, int length) {
    if (isWord) {
      return mix(mix(word));
    }
    long hash = length;
    int at = 0;
    for (; length - at > Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ Memory.getLong(word + at));
    }
    return length == 0 ? 0 : mix(mix(hash ^ Memory.getPrefix(word + at, length - at)));
  }

  private static long mix(long word) {
    return (word ^ word >>> Integer.SIZE) * MIXER;
  }

  private int add(Cells cells, int row, int hash, int at) {
    if (copies) {
      values.addCopy(cells, row);
    } else {
      values.addView(cells, row);
    }
    bytes += Long.BYTES + cells.length(row);
    slots[at] = (long) hash << Integer.SIZE | size();
    if (size() > slots.length / 4) {
      grow();
    }
    return size() - 1;
  }

  private void grow() {
    long[] larger = new long[slots.length * 4];
    for (long slot : slots) {
      if (slot != 0) {
        int at = (int) (slot >>> Integer.SIZE);
        while (larger[at & (larger.length - 1)] != 0) {
          at++;
        }
        larger[at & (larger.length - 1)] = slot;
      }
    }
    slots = larger;
  }

  @Override
  public void close() {
    values.close();
  }
}
