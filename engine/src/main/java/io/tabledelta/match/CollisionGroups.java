package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.KeyIndex;
import io.tabledelta.memory.LongList;
import io.tabledelta.spi.Run;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * Finds the rows that an index cannot tell apart: duplicates or, very rarely, different keys with
 * one hash. Such rows form a collision group, known by its leader. A run without any pays one
 * count.
 */
final class CollisionGroups {
  /** The ids of the members of some whole collision groups. */
  record Bucket(LongList older, LongList newer) {
    private Bucket take(Bucket other) {
      older.take(other.older);
      newer.take(other.newer);
      return this;
    }
  }

  private interface HashConsumer {
    void accept(long[] hashes, int[] ids, int from, int to);
  }

  private static final int BUCKETS_IN_A_PART = 8;

  private final Run run;
  private final Queue<Collector> collectors = new ConcurrentLinkedQueue<>();
  private volatile boolean any;

  CollisionGroups(Run run) {
    this.run = run;
  }

  /** Only once. */
  List<Bucket> buckets() {
    Map<Integer, Bucket> all = new TreeMap<>();
    for (Collector collector : collectors) {
      collector.own.forEach((number, bucket) -> all.merge(number, bucket, Bucket::take));
    }
    return List.copyOf(all.values());
  }

  KeyIndex indexOld(Side older) {
    KeyIndex index = newIndex(older, older.rows);
    forEachStride(
        older,
        CollisionGroups::loadOld,
        () -> (hashes, ids, from, to) -> addAll(index, hashes, ids, from, to));
    return index;
  }

  /**
   * Collects every member of every collision group, once the new side was matched against the
   * index.
   */
  void find(Side older, Side newer, KeyIndex index) {
    long unmatched = Arrays.stream(newer.parts).mapToLong(part -> part.unmatched).sum();
    if (countClaimed(older) != newer.rows - unmatched) {
      markSecondClaims(older, newer, index);
    }
    if (any) {
      collect(older, CollisionGroups::loadOld, index, true);
      collect(
          newer,
          (part, position, hashes, ids) -> loadClaimants(part, position, hashes, ids, older),
          index,
          false);
    }
    index.close();
    any = false;
    try (KeyIndex newKeys = newIndex(newer, unmatched)) {
      forEachStride(
          newer,
          CollisionGroups::loadUnmatched,
          () -> (hashes, ids, from, to) -> addAll(newKeys, hashes, ids, from, to));
      if (any) {
        collect(newer, CollisionGroups::loadUnmatched, newKeys, false);
      }
    }
  }

  private KeyIndex newIndex(Side side, long rows) {
    return new KeyIndex(rows, side.least(), side.greatest(), run);
  }

  private void addAll(KeyIndex index, long[] hashes, int[] ids, int from, int to) {
    index.touch(hashes, from, to);
    for (int i = from; i < to; i++) {
      if (index.add(hashes[i], ids[i]) != KeyIndex.NONE && !any) {
        any = true;
      }
    }
  }

  private long countClaimed(Side older) {
    return Arrays.stream(older.parts).mapToLong(part -> part.links.count(Link.PAIRED)).sum();
  }

  /** Makes every claim again, one at a time, to see which old rows have two. */
  private void markSecondClaims(Side older, Side newer, KeyIndex index) {
    for (Part part : older.parts) {
      part.links.fill(Link.ALONE);
    }
    for (Part part : newer.parts) {
      for (int row = 0; row < part.size; row++) {
        int partner = part.partner(row);
        if (partner != Side.NONE) {
          if (older.link(partner) != Link.ALONE) {
            index.add(keyHash(older, partner), partner);
          }
          older.setLink(partner, Link.PAIRED);
        }
      }
    }
    any = true;
  }

  private void collect(Side side, Loader loader, KeyIndex index, boolean isOld) {
    forEachStride(
        side,
        loader,
        () -> {
          Collector collector = new Collector();
          return (hashes, ids, from, to) -> {
            index.touch(hashes, from, to);
            for (int i = from; i < to; i++) {
              int leader = index.findShared(hashes[i]);
              if (leader != KeyIndex.NONE) {
                collector.add(leader, isOld, ids[i]);
              }
            }
          };
        });
  }

  /**
   * Neighbours share a bucket, to be read together. But a few large groups may all start in one
   * part.
   */
  private static int bucketOf(int leader) {
    return Side.id(Side.batchOf(leader), leader % BUCKETS_IN_A_PART);
  }

  /** Gathers the members that one thread finds. */
  final class Collector {
    private final Map<Integer, Bucket> own = new HashMap<>();

    Collector() {
      collectors.add(this);
    }

    /** Adds a row to the group that has this leader. */
    void add(int leader, boolean isOld, int id) {
      Bucket bucket = own.computeIfAbsent(bucketOf(leader), _ -> newBucket());
      (isOld ? bucket.older() : bucket.newer()).add(id);
    }

    private Bucket newBucket() {
      return new Bucket(new LongList(run.allocator()), new LongList(run.allocator()));
    }
  }

  /** Lists some of a part's rows with their keys' hashes, and returns how many. */
  private interface Loader {
    int load(Part part, int position, long[] hashes, int[] ids);
  }

  private void forEachStride(Side side, Loader loader, Supplier<HashConsumer> consumers) {
    side.forEachPart(
        run,
        () -> {
          long[] hashes = new long[Batch.MAX_ROWS];
          int[] ids = new int[Batch.MAX_ROWS];
          HashConsumer consumer = consumers.get();
          return part -> {
            int count = loader.load(side.parts[part], part, hashes, ids);
            for (int from = 0; from < count; from += KeyIndex.STRIDE) {
              consumer.accept(hashes, ids, from, Math.min(from + KeyIndex.STRIDE, count));
            }
          };
        });
  }

  private static int loadOld(Part part, int position, long[] hashes, int[] ids) {
    for (int row = 0; row < part.size; row++) {
      hashes[row] = part.hash(row);
      ids[row] = Side.id(position, row);
    }
    return part.size;
  }

  private static int loadUnmatched(Part part, int position, long[] hashes, int[] ids) {
    for (int row = -1, count = 0; count < part.unmatched; count++) {
      row = part.links.next(row + 1, Link.ALONE);
      hashes[count] = part.hash(count);
      ids[count] = Side.id(position, row);
    }
    return part.unmatched;
  }

  /** A new row that has claimed an old one goes by that row's hash. */
  private static int loadClaimants(Part part, int position, long[] hashes, int[] ids, Side older) {
    int count = 0;
    for (int row = 0; row < part.size; row++) {
      int partner = part.partner(row);
      if (partner != Side.NONE) {
        hashes[count] = keyHash(older, partner);
        ids[count++] = Side.id(position, row);
      }
    }
    return count;
  }

  private static long keyHash(Side older, int id) {
    return older.parts[Side.batchOf(id)].hash(Side.rowOf(id));
  }
}
