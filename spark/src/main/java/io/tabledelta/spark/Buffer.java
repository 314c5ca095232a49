package io.tabledelta.spark;

import io.tabledelta.column.Cells;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/** A {@link Parcel} that is being filled. */
final class Buffer {
  long tally;
  private byte[] bytes = new byte[0];
  private int size;

  /** Adds zeros, and returns where they start. */
  int reserve(long count) {
    long needed = size + count;
    if (needed > bytes.length) {
      if (needed > Cells.MAX_LENGTH) {
        throw new TableDeltaException(
            "A few neighbouring rows hold over 1 GB. Drop their largest column.");
      }
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) needed, Cells.MAX_LENGTH));
    }
    int start = size;
    size = (int) needed;
    return start;
  }

  void add(long word) {
    put(reserve(Long.BYTES), word);
  }

  void put(int at, long word) {
    Platform.putLong(bytes, Platform.BYTE_ARRAY_OFFSET + (long) at, word);
  }

  void put(int at, long address, int length) {
    Memory.copy(address, bytes, at, length);
  }

  int size() {
    return size;
  }

  Parcel seal(int origin, boolean isOld, int sequence) {
    return new Parcel(origin, isOld, sequence, tally, Arrays.copyOf(bytes, size));
  }
}
