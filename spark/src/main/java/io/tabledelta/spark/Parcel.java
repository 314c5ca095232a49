package io.tabledelta.spark;

import java.io.Serializable;
import java.util.Comparator;
import org.apache.spark.unsafe.Platform;

/**
 * Bytes on their way from one task to another.
 *
 * @param origin the {@link Scan} that they are about
 * @param sequence orders the parcels of one origin
 * @param tally a sum over the rows, whose meaning sender and receiver agree on
 */
record Parcel(int origin, boolean isOld, int sequence, long tally, byte[] bytes)
    implements Serializable {
  static final Comparator<Parcel> INPUT_ORDER =
      Comparator.comparingInt(Parcel::origin).thenComparingInt(Parcel::sequence);

  int words() {
    return bytes.length / Long.BYTES;
  }

  long word(int position) {
    return Platform.getLong(bytes, Platform.BYTE_ARRAY_OFFSET + (long) position * Long.BYTES);
  }
}
