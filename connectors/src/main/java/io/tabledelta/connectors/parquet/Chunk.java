package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Undecoded;
import io.tabledelta.connectors.format.BlockPool;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.connectors.parquet.Spec.Column;
import io.tabledelta.connectors.parquet.Spec.ColumnData;
import io.tabledelta.connectors.parquet.Spec.Compression;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.connectors.parquet.Spec.Statistics;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pages of one leaf in one row group. Making it reads only their headers. */
final class Chunk {
  private final Leaf leaf;
  private final BlockPool pool;
  private final Struct metadata;
  private final Page[] pages;
  private @Nullable Page dictionary;

  /** Reads from {@code file}, all of the file before its footer. */
  Chunk(Leaf leaf, Struct column, long rows, Bytes file, BlockPool pool) {
    require(column.text(Column.FILE).isEmpty(), "its data is in another file");
    this.leaf = leaf;
    this.pool = pool;
    this.metadata = column.struct(Column.METADATA);
    long entries = metadata.size(ColumnData.VALUES);
    require(leaf.isFlat() ? entries == rows : entries >= rows, "it has the wrong number of rows");
    file.take(start(metadata));
    List<Page> found = new ArrayList<>();
    for (long seen = 0; seen < entries; ) {
      long address = file.address();
      PageHeader header = PageHeader.read(file);
      long body = file.take(header.size());
      if (header.type() == PageType.DICTIONARY) {
        require(dictionary == null, "a row group has two dictionaries");
        dictionary = new Page(this, header, address, body, 0, entries);
      } else if (header.count() > 0) {
        require(header.count() <= entries - seen, "a page has too many values");
        found.add(new Page(this, header, address, body, seen, seen + header.count()));
        seen += header.count();
      }
    }
    this.pages = found.toArray(new Page[0]);
  }

  /** Where in the file the chunk with this metadata starts. */
  static long start(Struct metadata) {
    long data = metadata.size(ColumnData.DATA_OFFSET);
    long dictionary = metadata.number(ColumnData.DICTIONARY_OFFSET, 0);
    return dictionary > 0 && dictionary < data ? dictionary : data;
  }

  Leaf leaf() {
    return leaf;
  }

  BlockPool pool() {
    return pool;
  }

  long expandedBytes() {
    return metadata.size(ColumnData.EXPANDED_BYTES);
  }

  @Nullable Codec codec() {
    return switch (metadata.count(ColumnData.CODEC)) {
      case Compression.NONE -> null;
      case Compression.SNAPPY -> Codec.SNAPPY;
      case Compression.GZIP -> Codec.GZIP;
      case Compression.BROTLI -> Codec.BROTLI;
      case Compression.LZ4 -> Codec.LZ4_HADOOP;
      case Compression.ZSTD -> Codec.ZSTD;
      case Compression.LZ4_RAW -> Codec.LZ4_BLOCK;
      default -> throw new MalformedException("its compression is LZO or unknown");
    };
  }

  Page dictionary() {
    if (dictionary == null) {
      throw new MalformedException("a dictionary is missing");
    }
    return dictionary;
  }

  /** The data pages, none of them empty. */
  List<Page> pages() {
    return List.of(pages);
  }

  Page pageAt(long entry) {
    return pages[pageOf(entry)];
  }

  /** The position of the page that has this entry. */
  private int pageOf(long entry) {
    int low = 0;
    for (int high = pages.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (pages[middle].end() > entry) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Appends {@code rows[from..to)} of the batch of {@code size} from {@code first}. */
  void read(long first, int size, int[] rows, int from, int to, Cells into, boolean asStored) {
    for (int end; from < to; from = end) {
      Page page = pageAt(first + rows[from]);
      int low = (int) (page.first() - first);
      int high = (int) Math.min(page.end() - first, size);
      end = low <= 0 && high >= size ? to : endOfRange(rows, from, to, low, high);
      if (asStored) {
        page.decoded().readBytes(-low, rows, from, end, into);
      } else {
        page.decoded().read(-low, rows, from, end, into);
      }
    }
  }

  private static int endOfRange(int[] rows, int from, int to, int low, int high) {
    while (from < to && rows[from] >= low && rows[from] < high) {
      from++;
    }
    return from;
  }

  /** As {@link Undecoded#readCodes}, for the batch of {@code size} rows from {@code first}. */
  @Nullable Batch readCodes(long first, int size, int[] codes) {
    int entries = dictionary == null ? Integer.MAX_VALUE : dictionary.header().count();
    if (entries >= Batch.MAX_ROWS) {
      return null;
    }
    for (int done = 0, count; done < size; done += count) {
      Page page = pageAt(first + done);
      count = (int) Math.min(size - done, page.end() - first - done);
      if (!page.decoded()
          .readCodes((int) (first + done - page.first()), count, entries, codes, done)) {
        return null;
      }
    }
    return dictionary().decoded().dictionary();
  }

  /** As {@link Undecoded#listPresent}, for the batch of {@code size} rows from {@code first}. */
  int listPresent(long first, int size, int most, int[] rows) {
    // Threads would queue here for a large page, which a read of several columns spares them.
    long nulls = metadata.struct(ColumnData.STATISTICS).number(Statistics.NULLS, 0);
    if (nulls < metadata.size(ColumnData.VALUES) / 2) {
      return -1;
    }
    int found = 0;
    for (int done = 0, count; done < size; done += count) {
      Page page = pageAt(first + done);
      count = (int) Math.min(size - done, page.end() - first - done);
      int from = (int) (first + done - page.first());
      Presence presence = page.decoded().presence();
      if (found + presence.position(from + count) - presence.position(from) > most) {
        return -1;
      }
      found = presence.list(from, from + count, done - from, rows, found);
    }
    return found;
  }

  /** As {@link Undecoded#markUnlike}, for rows of the row group, and from {@code unlike[at]} on. */
  boolean markUnlike(long row, Chunk other, long otherRow, int count, boolean[] unlike, int at) {
    if (!leaf.storage().equals(other.leaf.storage())) {
      return false;
    }
    for (int done = 0, size; done < count; done += size) {
      Page ours = pageAt(row + done);
      Page theirs = other.pageAt(otherRow + done);
      int from = (int) (row + done - ours.first());
      int otherFrom = (int) (otherRow + done - theirs.first());
      size =
          Math.min(
              count - done,
              Math.min(ours.header().count() - from, theirs.header().count() - otherFrom));
      if (!(from == otherFrom && ours.isCopyOf(theirs))
          && !ours.decoded()
              .markUnlike(from, theirs.decoded(), otherFrom, size, unlike, at + done)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the same bytes would give both chunks the same levels and stored values. */
  boolean isFramedLike(Chunk other) {
    return codec() == other.codec() && leaf.node().definition() == other.leaf.node().definition();
  }

  /** Tells its pages that the batch from row {@code first} is released, or will be read again. */
  void setReleased(long first, int batchRows, boolean isReleased) {
    for (int i = pageOf(first); i < pages.length && pages[i].first() < first + batchRows; i++) {
      pages[i].setReleased(first / batchRows, batchRows, isReleased);
    }
    if (dictionary != null) {
      dictionary.setReleased(first / batchRows, batchRows, isReleased);
    }
  }

  /** For a reader that has the chunk to itself. */
  void unload() {
    pages().forEach(Page::unload);
    if (dictionary != null) {
      dictionary.unload();
    }
  }
}
