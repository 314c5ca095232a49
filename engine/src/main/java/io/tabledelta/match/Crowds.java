package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * Finds the rows that an index cannot tell apart: duplicates or, very rarely, different keys with
 * one hash. Such rows form a crowd, known by its leader. A run without any pays one count.
 */
final class Crowds {
  /** Marks the leader of rows that matched no old row, which is itself a new row. */
  private static final int NEW_LEADER = 1 << 31;

  private final Run run;
  private final Set<Integer> leaders = ConcurrentHashMap.newKeySet();

  /** The members on each side, sorted: a leader in the high half and a row's id in the low. */
  long[] oldMembers = {};

  long[] newMembers = {};

  Crowds(Run run) {
    this.run = run;
  }

  KeyIndex indexOld(Side older) {
    KeyIndex index = new KeyIndex(older.rows, run);
    forEachPart(older, true, (hashes, ids, count) -> addAll(index, hashes, ids, count, 0));
    return index;
  }

  /** Collects every member of every crowd, once the new side was matched against the index. */
  void find(Side older, Side newer, KeyIndex index) {
    long unmatched = Arrays.stream(newer.parts).mapToLong(part -> part.unmatched).sum();
    if (countClaimed(older) != newer.rows - unmatched) {
      findSecondClaims(older, newer, index);
    }
    try (KeyIndex newKeys = new KeyIndex(unmatched, run)) {
      forEachPart(
          newer, false, (hashes, ids, count) -> addAll(newKeys, hashes, ids, count, NEW_LEADER));
      if (!leaders.isEmpty()) {
        oldMembers = members(older, true, index, 0).sorted().toArray();
        newMembers =
            LongStream.concat(
                    claimants(older, newer, index), members(newer, false, newKeys, NEW_LEADER))
                .sorted()
                .toArray();
      }
    }
  }

  private void addAll(KeyIndex index, long[] hashes, int[] ids, int count, int mark) {
    for (int from = 0; from < count; from += KeyIndex.STRIDE) {
      addStride(index, hashes, ids, from, Math.min(from + KeyIndex.STRIDE, count), mark);
    }
  }

  private void addStride(KeyIndex index, long[] hashes, int[] ids, int from, int to, int mark) {
    index.touch(hashes, from, to);
    for (int i = from; i < to; i++) {
      int leader = index.add(hashes[i], ids[i]);
      if (leader != KeyIndex.NONE) {
        leaders.add(leader | mark);
      }
    }
  }

  private long countClaimed(Side older) {
    LongAdder claimed = new LongAdder();
    run.workers()
        .forEach(older.parts.length, () -> part -> claimed.add(countClaimed(older.parts[part])));
    return claimed.sum();
  }

  private static int countClaimed(Part part) {
    int claimed = 0;
    for (int row = 0; row < part.size; row += Long.BYTES) {
      claimed +=
          Long.bitCount(Memory.getPrefix(part.links + row, Math.min(Long.BYTES, part.size - row)));
    }
    return claimed;
  }

  /** Makes every claim again, one at a time, to see which old rows have two. */
  private void findSecondClaims(Side older, Side newer, KeyIndex index) {
    for (Part part : older.parts) {
      Memory.fill(part.links, part.size, Link.ALONE);
    }
    for (Part part : newer.parts) {
      for (int row = 0; row < part.size; row++) {
        int partner = Memory.getInt(part.partners + 4L * row);
        if (partner != Side.NONE) {
          if (older.link(partner) != Link.ALONE) {
            leaders.add(leaderOf(older, partner, index));
          }
          older.setLink(partner, Link.PAIRED);
        }
      }
    }
  }

  private static int leaderOf(Side older, int id, KeyIndex index) {
    long entry = older.parts[Side.partOf(id)].hashes + (long) Part.ENTRY_BYTES * Side.rowOf(id);
    return index.find(Memory.getLong(entry));
  }

  /** The members among the rows that were put into an index. */
  private LongStream members(Side side, boolean isOld, KeyIndex index, int mark) {
    LongStream.Builder members = LongStream.builder();
    forEachPart(
        side,
        isOld,
        (hashes, ids, count) -> {
          for (int i = 0; i < count; i++) {
            addIfCrowded(index.find(hashes[i]) | mark, ids[i], members);
          }
        });
    return members.build();
  }

  /** The members among the new rows that claimed an old row. */
  private LongStream claimants(Side older, Side newer, KeyIndex index) {
    LongStream.Builder members = LongStream.builder();
    run.workers()
        .forEach(
            newer.parts.length,
            () ->
                part -> {
                  for (int row = 0; row < newer.parts[part].size; row++) {
                    int id = Side.id(part, row);
                    if (newer.partner(id) != Side.NONE) {
                      addIfCrowded(leaderOf(older, newer.partner(id), index), id, members);
                    }
                  }
                });
    return members.build();
  }

  private void addIfCrowded(int leader, int id, LongStream.Builder members) {
    if (leaders.contains(leader)) {
      synchronized (members) {
        members.add((long) leader << 32 | id);
      }
    }
  }

  private interface HashConsumer {
    void accept(long[] hashes, int[] ids, int count);
  }

  /** Hands over the key hashes that each part has kept: all if old, the unmatched if new. */
  private void forEachPart(Side side, boolean isOld, HashConsumer consumer) {
    run.workers()
        .forEach(
            side.parts.length,
            () -> {
              long[] hashes = new long[Batch.MAX_ROWS];
              int[] ids = new int[Batch.MAX_ROWS];
              return p -> {
                Part part = side.parts[p];
                consumer.accept(
                    hashes,
                    ids,
                    isOld ? loadOld(part, p, hashes, ids) : loadNew(part, p, hashes, ids));
              };
            });
  }

  private static int loadOld(Part part, int position, long[] hashes, int[] ids) {
    for (int row = 0; row < part.size; row++) {
      hashes[row] = Memory.getLong(part.hashes + (long) Part.ENTRY_BYTES * row);
      ids[row] = Side.id(position, row);
    }
    return part.size;
  }

  private static int loadNew(Part part, int position, long[] hashes, int[] ids) {
    for (int row = 0, count = 0; count < part.unmatched; row++) {
      if (Memory.getInt(part.partners + 4L * row) == Side.NONE) {
        hashes[count] = Memory.getLong(part.hashes + 8L * count);
        ids[count++] = Side.id(position, row);
      }
    }
    return part.unmatched;
  }
}
