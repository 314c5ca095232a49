package io.tabledelta.keymap.file;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.VanillaChronicleMap;

/** Writes entries as a Chronicle Map. The only class that loads Chronicle. */
final class ChronicleWriter {
  private static final int CHUNK_BYTES = 8;
  private static final int KEYS_PER_SEGMENT = 1 << 16;
  private static final int[] KEY_AND_ENTRY = {0, 1};

  private final List<Batch> batches;
  private final Run run;

  /** Each batch has a column of keys and one of entries. */
  ChronicleWriter(List<Batch> batches, Run run) {
    this.batches = batches;
    this.run = run;
  }

  /** Sizes the map for just these entries, so that no segment overflows into a second tier. */
  Geometry write(Path file, long keys) throws IOException {
    // Chronicle spreads a single segment's hashes in another way.
    int segments = Integer.highestOneBit((int) (keys / KEYS_PER_SEGMENT + 2));
    long[] counts = new long[segments];
    long[] chunks = new long[segments];
    int largest = 1;
    Cells[] cells = workspace();
    for (Batch batch : batches) {
      read(batch, cells);
      for (int row = 0; row < batch.size(); row++) {
        int segment = Geometry.segmentOf(Geometry.hash(cells[0], row), segments);
        int needed = Math.ceilDiv(stored(cells[0], row) + stored(cells[1], row), CHUNK_BYTES);
        counts[segment]++;
        chunks[segment] += needed;
        largest = Math.max(largest, needed);
      }
    }
    long mostKeys = Arrays.stream(counts).max().orElseThrow() + 1;
    try (ChronicleMap<byte[], byte[]> map =
        ChronicleMap.of(byte[].class, byte[].class)
            .entries(Math.max(keys, 1))
            .actualSegments(segments)
            .entriesPerSegment(mostKeys)
            .actualChunkSize(CHUNK_BYTES)
            .actualChunksPerSegmentTier(Arrays.stream(chunks).max().orElseThrow() + largest)
            .maxChunksPerEntry(largest)
            .allowSegmentTiering(false)
            .checksumEntries(false)
            .putReturnsNull(true)
            .skipCloseOnExitHook(true)
            .createPersistedTo(file.toFile())) {
      run.progress().phase("Publishing", keys);
      run.workers()
          .forEach(
              batches.size(),
              () -> {
                Cells[] own = workspace();
                return batch -> put(batches.get(batch), own, map);
              });
      return geometry((VanillaChronicleMap<?, ?, ?>) map);
    }
  }

  private void put(Batch batch, Cells[] cells, ChronicleMap<byte[], byte[]> map) {
    read(batch, cells);
    for (int row = 0; row < batch.size(); row++) {
      map.put(cells[0].bytes(row), cells[1].bytes(row));
    }
    run.progress().advance(batch.size());
  }

  private static Geometry geometry(VanillaChronicleMap<?, ?, ?> map) {
    return new Geometry(
        map.segmentBaseAddr(0) - map.bsAddress(),
        map.actualSegments,
        map.tierSize,
        map.tierHashLookupCapacity,
        map.tierHashLookupSlotSize,
        map.tierHashLookupKeyBits,
        map.tierHashLookupValueBits,
        map.tierHashLookupOuterSize
            + VanillaChronicleHash.TIER_COUNTERS_AREA_SIZE
            + map.tierFreeListOuterSize
            + map.tierEntrySpaceInnerOffset,
        map.chunkSize);
  }

  /** The bytes that a cell takes, with its length before it. */
  private static int stored(Cells cells, int row) {
    int length = cells.length(row);
    return length + Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(length), 7);
  }

  private Cells[] workspace() {
    return new Cells[] {
      new Cells(ColumnType.BINARY, run.allocator()), new Cells(ColumnType.BINARY, run.allocator())
    };
  }

  private static void read(Batch batch, Cells[] cells) {
    cells[0].clear();
    cells[1].clear();
    batch.read(KEY_AND_ENTRY, cells);
  }
}
