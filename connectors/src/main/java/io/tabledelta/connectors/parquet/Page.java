package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.memory.Memory;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A data or dictionary page. It is decoded when first read, and gives its memory back once every
 * batch that it serves has been released.
 */
final class Page {
  private final Chunk chunk;
  private final PageHeader header;
  private final long start;
  private final long body;
  private final long first;
  private final long end;

  /** Which of its batches were released since they were last read, and since it was unloaded. */
  private final BitSet released = new BitSet();

  private @Nullable Lease memory;
  private volatile @Nullable DecodedPage decoded;
  private volatile boolean isBegun;

  /** The latest pages whose bytes proved the same, and not. Threads may race to note them. */
  private @Nullable Page copy;

  private @Nullable Page stranger;

  /** A page for the entries {@code [first, end)}, with the mapped addresses of header and body. */
  Page(Chunk chunk, PageHeader header, long start, long body, long first, long end) {
    this.chunk = chunk;
    this.header = header;
    this.start = start;
    this.body = body;
    this.first = first;
    this.end = end;
  }

  PageHeader header() {
    return header;
  }

  long first() {
    return first;
  }

  long end() {
    return end;
  }

  DecodedPage decoded() {
    DecodedPage known = decoded;
    return known != null ? known : load();
  }

  @Nullable DecodedPage ifDecoded() {
    return decoded;
  }

  /** Decodes the page unless another thread is at it. Damage is left for a read to report. */
  void prepare() {
    if (!isBegun) {
      try {
        var _ = load();
      } catch (MalformedException _) {
        // Reads go in the order of the columns, so their error does not depend on timing.
      }
    }
  }

  private synchronized DecodedPage load() {
    DecodedPage page = decoded;
    if (page == null) {
      isBegun = true;
      memory = memory == null ? chunk.pool().lease() : memory;
      page = new DecodedPage(chunk, header, body, memory);
      decoded = page;
    }
    return page;
  }

  /** Whether a page of a like chunk has the same entries, to judge by its undecoded bytes. */
  boolean isCopyOf(Page other) {
    if (other == copy || other == stranger) {
      return other == copy;
    }
    long size = body - start + header.size();
    boolean isCopy =
        size == other.body - other.start + other.header.size()
            && chunk.isFramedLike(other.chunk)
            && Memory.equal(start, other.start, size)
            && (!header.isIndexed() || chunk.dictionary().isCopyOf(other.chunk.dictionary()));
    if (isCopy) {
      copy = other;
    } else {
      stranger = other;
    }
    return isCopy;
  }

  /** Notes that the batch at this position of the row group is released, or will be read again. */
  synchronized void setReleased(long batch, int batchRows, boolean isReleased) {
    long firstBatch = first / batchRows;
    released.set((int) (batch - firstBatch), isReleased);
    if (released.nextClearBit(0) > (end - 1) / batchRows - firstBatch) {
      released.clear();
      unload();
    }
  }

  synchronized void unload() {
    isBegun = false;
    decoded = null;
    if (memory != null) {
      memory.close();
      memory = null;
    }
  }
}
