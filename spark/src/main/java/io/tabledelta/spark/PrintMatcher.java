package io.tabledelta.spark;

import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import scala.Tuple2;

/**
 * Pairs one partition's fingerprints by key hash, and lists the hashes that do not pair cleanly.
 */
final class PrintMatcher {
  // A slot: the key's hash, the first row's fingerprint, and one more than each side's origin.
  private static final int LOW = 8;
  private static final int HIGH = 16;
  private static final int OLD_ORIGIN = 24;
  private static final int NEW_ORIGIN = 28;
  private static final int SLOT_BYTES = 32;

  /** In place of both origins, once a hash's rows have been listed. */
  private static final long DOUBTFUL = -1;

  private static final int WORDS_PER_ROW = 3;
  private static final int WORDS_AT_ONCE = 64 * WORDS_PER_ROW;

  private final long start;
  private final long capacity;
  private final Map<Integer, Buffer> replies = new HashMap<>();

  private PrintMatcher(long rows, Allocator allocator) {
    this.capacity = rows + rows / 8 + 1;
    this.start = allocator.allocateHot(capacity * SLOT_BYTES).address();
    Memory.fill(start, capacity * SLOT_BYTES, (byte) 0);
  }

  /** For each origin, its doubtful hashes, and as the tally the sum of all that it sent. */
  static Iterator<Tuple2<Integer, Parcel>> doubts(Iterator<Parcel> prints, Allocator allocator) {
    List<Parcel> parcels = new ArrayList<>();
    prints.forEachRemaining(parcels::add);
    PrintMatcher matcher =
        new PrintMatcher(
            parcels.stream().mapToLong(Parcel::words).sum() / WORDS_PER_ROW, allocator);
    parcels.forEach(matcher::add);
    matcher.doubtUnpaired();
    return matcher.replies.entrySet().stream()
        .map(reply -> new Tuple2<>(reply.getKey(), reply.getValue().seal(reply.getKey(), false, 0)))
        .iterator();
  }

  private void add(Parcel parcel) {
    Buffer reply = reply(parcel.origin());
    int side = parcel.isOld() ? OLD_ORIGIN : NEW_ORIGIN;
    for (int at = 0; at < parcel.words(); at += WORDS_PER_ROW) {
      if (at % WORDS_AT_ONCE == 0) {
        fetchSlots(parcel, at);
      }
      long hash = parcel.word(at);
      long slot = find(hash);
      reply.tally += hash;
      if (isEmpty(slot)) {
        Memory.putLong(slot, hash);
        Memory.putLong(slot + LOW, parcel.word(at + 1));
        Memory.putLong(slot + HIGH, parcel.word(at + 2));
      }
      if (Memory.getInt(slot + side) == 0
          && Memory.getLong(slot + LOW) == parcel.word(at + 1)
          && Memory.getLong(slot + HIGH) == parcel.word(at + 2)) {
        Memory.putInt(slot + side, parcel.origin() + 1);
      } else {
        doubt(slot);
        reply.add(hash);
      }
    }
  }

  /** A loop with no branch lets the next rows' cache misses overlap. */
  private void fetchSlots(Parcel parcel, int from) {
    long sum = 0;
    for (int at = from; at < Math.min(parcel.words(), from + WORDS_AT_ONCE); at += WORDS_PER_ROW) {
      sum += Memory.getLong(home(parcel.word(at)) + OLD_ORIGIN);
    }
    Memory.consume(sum);
  }

  private long home(long hash) {
    return start + Math.unsignedMultiplyHigh(hash, capacity) * SLOT_BYTES;
  }

  private long find(long hash) {
    long slot = home(hash);
    while (!isEmpty(slot) && Memory.getLong(slot) != hash) {
      slot += SLOT_BYTES;
      slot = slot == start + capacity * SLOT_BYTES ? start : slot;
    }
    return slot;
  }

  private static boolean isEmpty(long slot) {
    return Memory.getLong(slot + OLD_ORIGIN) == 0;
  }

  private void doubtUnpaired() {
    for (long slot = start; slot < start + capacity * SLOT_BYTES; slot += SLOT_BYTES) {
      if ((Memory.getInt(slot + OLD_ORIGIN) == 0) != (Memory.getInt(slot + NEW_ORIGIN) == 0)) {
        doubt(slot);
      }
    }
  }

  private void doubt(long slot) {
    for (long side = slot + OLD_ORIGIN; side < slot + SLOT_BYTES; side += Integer.BYTES) {
      if (Memory.getInt(side) > 0) {
        reply(Memory.getInt(side) - 1).add(Memory.getLong(slot));
      }
    }
    Memory.putLong(slot + OLD_ORIGIN, DOUBTFUL);
  }

  private Buffer reply(int origin) {
    return replies.computeIfAbsent(origin, _ -> new Buffer());
  }
}
