package io.tabledelta.spark;

import io.tabledelta.column.Batch;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Reads a scan bit by bit, and gives Spark the parcels for each partition that come of it. */
abstract class Outbox implements Iterator<Tuple2<Integer, Parcel>> {
  /** Small enough to stay in the cache, and out of the collector's way. */
  private static final long PARCEL_BYTES = 128 << 10;

  private static final long MOST_BYTES = 16 << 20;

  final Scan scan;
  private final @Nullable Buffer[] buffers;
  private final Queue<Tuple2<Integer, Parcel>> sealed = new ArrayDeque<>();
  private int sequence;
  private boolean isFinished;

  Outbox(Scan scan, int partitions) {
    this.scan = scan;
    this.buffers = new Buffer[partitions];
  }

  /** Puts what it wants of these rows into the buffers. */
  abstract void take(Batch batch);

  /** Called after the last rows. */
  void finish() {}

  final Buffer to(int partition) {
    Buffer buffer = buffers[partition];
    if (buffer == null) {
      buffer = new Buffer();
      buffers[partition] = buffer;
    }
    return buffer;
  }

  @Override
  public final boolean hasNext() {
    while (sealed.isEmpty() && !isFinished) {
      isFinished = !scan.next(this::take);
      if (isFinished) {
        finish();
      }
      if (isFinished || held() > Math.min(PARCEL_BYTES * buffers.length, MOST_BYTES)) {
        seal();
      }
    }
    return !sealed.isEmpty();
  }

  private long held() {
    long bytes = 0;
    for (Buffer buffer : buffers) {
      bytes += buffer == null ? 0 : buffer.size();
    }
    return bytes;
  }

  private void seal() {
    for (int partition = 0; partition < buffers.length; partition++) {
      Buffer buffer = buffers[partition];
      if (buffer != null) {
        sealed.add(new Tuple2<>(partition, buffer.seal(scan.origin(), scan.isOld(), sequence)));
        buffers[partition] = null;
      }
    }
    sequence++;
  }

  @Override
  public final Tuple2<Integer, Parcel> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return sealed.remove();
  }
}
