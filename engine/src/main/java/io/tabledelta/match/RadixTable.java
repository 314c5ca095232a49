package io.tabledelta.match;

import io.tabledelta.memory.Memory;
import java.util.Arrays;

/**
 * Matches one partition of a {@link RadixJoin} after another, through a hash table of its keys. For
 * one thread.
 *
 * <p>It takes a few hundred entries at a time. Each step that waits for memory has a loop of its
 * own, so that its cache misses overlap.
 */
final class RadixTable {
  private static final int ENTRIES_AT_ONCE = 256;
  private static final int SLOTS_FOR_A_KEY = 4;

  // A key's words: its hash; the ids of its first old and new rows, as the high and low half; and
  // any fingerprint of the old one.
  private static final int IDS = 1;
  private static final int LOW = 2;
  private static final int HIGH = 3;

  /** In a bit that a hash leaves free: the key's rows are a collision group. */
  private static final long SHARED = 1;

  private final Side older;
  private final CollisionGroups.Collector collisions;
  private final RadixEntries layout;
  private final boolean hasFingerprints;
  private final int width;

  /** Each is where a key starts among the {@link #keys}, whose first few words are unused; or 0. */
  private int[] slots = {};

  private long[] keys = {};
  private int end;

  private final long[] entries = new long[ENTRIES_AT_ONCE];
  private final long[] words = new long[entries.length];
  private final int[] segments = new int[entries.length];
  private final int[] likely = new int[entries.length];

  RadixTable(Side older, RadixEntries layout, CollisionGroups.Collector collisions) {
    this.older = older;
    this.collisions = collisions;
    this.layout = layout;
    this.hasFingerprints = layout.hasFingerprints();
    this.width = (hasFingerprints ? HIGH : IDS) + 1;
  }

  /** Leaves each new row's outcome in its entry, and marks the old rows that are left alone. */
  void match(int partition, RadixPartitions oldEntries, RadixPartitions newEntries) {
    Arrays.fill(slots, 0);
    end = width;
    take(partition, oldEntries, true);
    take(partition, newEntries, false);
    markUnclaimed();
  }

  private void take(int partition, RadixPartitions side, boolean isOld) {
    RadixPartitions.Cursor cursor = side.new Cursor(partition);
    for (int count; (count = cursor.next(entries, segments)) > 0; ) {
      reserve(count);
      load(entries, words, count);
      if (isOld) {
        addOld(side, count);
      } else {
        touchKeys(count);
        matchNew(side, count);
      }
    }
  }

  private static void load(long[] entries, long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Memory.getLong(entries[i]);
    }
  }

  private void touchKeys(int count) {
    for (int i = 0; i < count; i++) {
      likely[i] = slots[home(words[i])];
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += keys[likely[i]];
    }
    Memory.consume(sum);
  }

  private void addOld(RadixPartitions side, int count) {
    for (int i = 0; i < count; i++) {
      int id = side.id(segments[i], words[i]);
      int key = findOrAdd(layout.hash(words[i]));
      if (oldId(key) != Side.NONE) {
        share(key, true, id);
        continue;
      }
      setIds(key, id, Side.NONE);
      if (hasFingerprints) {
        keys[key + LOW] = Memory.getLong(entries[i] + RadixEntries.LOW);
        keys[key + HIGH] = Memory.getLong(entries[i] + RadixEntries.HIGH);
      }
    }
  }

  private void matchNew(RadixPartitions side, int count) {
    for (int i = 0; i < count; i++) {
      int id = side.id(segments[i], words[i]);
      int key = findOrAdd(layout.hash(words[i]));
      int partner = oldId(key);
      if (newId(key) == Side.NONE && (keys[key] & SHARED) == 0) {
        setIds(key, partner, id);
      } else {
        share(key, false, id);
      }
      int link = partner == Side.NONE ? Link.ALONE : Link.ofPair(difference(key, entries[i]));
      Memory.putLong(entries[i], layout.outcome(words[i], partner, link));
    }
  }

  /** Zero if an entry has the fingerprint of its key's old row. */
  private long difference(int key, long entry) {
    return hasFingerprints
        ? (keys[key + LOW] ^ Memory.getLong(entry + RadixEntries.LOW))
            | (keys[key + HIGH] ^ Memory.getLong(entry + RadixEntries.HIGH))
        : 1;
  }

  /** Adds a row to its key's collision group. The first time, the rows before it join too. */
  private void share(int key, boolean isOld, int id) {
    int leader = oldId(key) != Side.NONE ? oldId(key) : newId(key);
    if ((keys[key] & SHARED) == 0) {
      keys[key] |= SHARED;
      if (oldId(key) != Side.NONE) {
        collisions.add(leader, true, oldId(key));
      }
      if (newId(key) != Side.NONE) {
        collisions.add(leader, false, newId(key));
      }
    }
    collisions.add(leader, isOld, id);
  }

  private void markUnclaimed() {
    for (int key = width; key < end; key += width) {
      if (newId(key) == Side.NONE) {
        older.setLink(oldId(key), Link.ALONE);
      }
    }
  }

  private int oldId(int key) {
    return (int) (keys[key + IDS] >> Integer.SIZE);
  }

  private int newId(int key) {
    return (int) keys[key + IDS];
  }

  private void setIds(int key, int oldId, int newId) {
    keys[key + IDS] = (long) oldId << Integer.SIZE | Integer.toUnsignedLong(newId);
  }

  private int findOrAdd(long hash) {
    int slot = slotOf(hash);
    int key = slots[slot];
    if (key == 0) {
      key = end;
      slots[slot] = key;
      keys[key] = hash;
      setIds(key, Side.NONE, Side.NONE);
      end = key + width;
    }
    return key;
  }

  /** The slot that has a hash, or else the free one that would. */
  private int slotOf(long hash) {
    int slot = home(hash);
    while (slots[slot] != 0 && (keys[slots[slot]] & ~SHARED) != hash) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private int home(long word) {
    return (int) (word >>> layout.idBits()) & (slots.length - 1);
  }

  /** Makes room for so many more keys. */
  private void reserve(int count) {
    if (end + count * width > keys.length) {
      int capacity = 2 * Integer.highestOneBit(end / width + count);
      keys = Arrays.copyOf(keys, capacity * width);
      slots = new int[SLOTS_FOR_A_KEY * capacity];
      for (int key = width; key < end; key += width) {
        slots[slotOf(keys[key] & ~SHARED)] = key;
      }
    }
  }
}
