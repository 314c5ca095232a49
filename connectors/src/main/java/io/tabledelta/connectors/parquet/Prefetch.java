package io.tabledelta.connectors.parquet;

import io.tabledelta.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Brings a lone row into the cache. Each column is a chain of misses: its NULL marks, its value,
 * and what that refers to. Those of different columns overlap only in a loop that does little else,
 * so each link has a loop of its own.
 */
final class Prefetch {
  private Prefetch() {}

  /** Asks for a row of a row group, where its pages are decoded. */
  static void row(@Nullable Chunk[] chunks, int[] columns, long row) {
    DecodedPage[] pages = new DecodedPage[columns.length];
    int[] positions = new int[columns.length];
    int count = 0;
    for (int column : columns) {
      Chunk chunk = chunks[column];
      Page page = chunk == null ? null : chunk.pageAt(row);
      DecodedPage decoded = page == null ? null : page.ifDecoded();
      if (page != null && decoded != null) {
        pages[count] = decoded;
        positions[count++] = (int) (row - page.first());
      }
    }
    for (int i = 0; i < count; i++) {
      positions[i] = pages[i].presence().locate(positions[i]);
    }
    long[] addresses = new long[count];
    for (int i = 0; i < count; i++) {
      addresses[i] = positions[i] < 0 ? 0 : pages[i].values().addressOf(positions[i]);
    }
    touch(addresses);
    for (int i = 0; i < count; i++) {
      addresses[i] = positions[i] < 0 ? 0 : pages[i].values().referentOf(positions[i]);
    }
    touch(addresses);
  }

  private static void touch(long[] addresses) {
    long sum = 0;
    for (long address : addresses) {
      sum += address == 0 ? 0 : Memory.getLong(address);
    }
    Memory.consume(sum);
  }
}
