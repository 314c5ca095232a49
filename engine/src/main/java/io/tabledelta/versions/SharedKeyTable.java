package io.tabledelta.versions;

import io.tabledelta.bind.KeyEncoder;
import io.tabledelta.spi.Run;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A {@link KeyTable} that many threads add to at once, in stripes with a lock each. */
final class SharedKeyTable {
  /** Is given the address of the notes on a row's key, while no other thread has them. */
  interface NoteWriter {
    void write(int row, long notes);
  }

  private static final int STRIPES_FOR_A_THREAD = 4;

  private final KeyTable[] stripes;

  /** Each call starts at another stripe, so that threads do not follow one another. */
  private final AtomicInteger calls = new AtomicInteger();

  SharedKeyTable(int noteBytes, Run run) {
    this.stripes =
        new KeyTable[Integer.highestOneBit(STRIPES_FOR_A_THREAD * run.workers().threads())];
    Arrays.setAll(stripes, _ -> new KeyTable(noteBytes, run.allocator()));
  }

  /** Only once no thread adds any. */
  long size() {
    return Arrays.stream(stripes).mapToLong(KeyTable::size).sum();
  }

  /** Adds the key of every row. The notes on a new one are all zero. */
  void addAll(KeyEncoder keys, NoteWriter writer) {
    int[] rows = new int[keys.encoded().size()];
    int[] starts = sortByStripe(keys, rows);
    for (int turn = 0, first = calls.getAndIncrement(); turn < stripes.length; turn++) {
      int stripe = stripeOf(first + turn);
      add(stripes[stripe], keys, rows, starts[stripe], starts[stripe + 1], writer);
    }
  }

  private static void add(
      KeyTable stripe, KeyEncoder keys, int[] rows, int from, int to, NoteWriter writer) {
    synchronized (stripe) {
      for (int i = from; i < to; i++) {
        stripe.touchAhead(keys, rows, from, i, to);
        writer.write(rows[i], stripe.add(keys, rows[i]));
      }
    }
  }

  /** Lists the rows by stripe. Returns where each stripe starts, and last their count. */
  private int[] sortByStripe(KeyEncoder keys, int[] rows) {
    int[] bounds = new int[stripes.length + 1];
    for (int row = 0; row < rows.length; row++) {
      bounds[stripeOf(keys.hash(row))]++;
    }
    for (int stripe = 1; stripe < bounds.length; stripe++) {
      bounds[stripe] += bounds[stripe - 1];
    }
    for (int row = rows.length - 1; row >= 0; row--) {
      rows[--bounds[stripeOf(keys.hash(row))]] = row;
    }
    return bounds;
  }

  /** By the lowest bits, since a table places a key by the highest. */
  private int stripeOf(long hash) {
    return (int) hash & (stripes.length - 1);
  }
}
