package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.connectors.format.BlockPool;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.connectors.parquet.Spec.Column;
import io.tabledelta.connectors.parquet.Spec.ColumnData;
import io.tabledelta.connectors.parquet.Spec.Compression;
import io.tabledelta.connectors.parquet.Spec.Header;
import io.tabledelta.connectors.parquet.Spec.PageType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pages of one leaf in one row group. Making it reads only their headers. */
final class Chunk {
  private final Leaf leaf;
  private final BlockPool pool;
  private final Struct metadata;
  private final List<Page> pages = new ArrayList<>();
  private @Nullable Page dictionary;

  /** Reads from {@code file}, all of the file before its footer. */
  Chunk(Leaf leaf, Struct column, long rows, Bytes file, BlockPool pool) {
    require(column.text(Column.FILE).isEmpty(), "its data is in another file");
    this.leaf = leaf;
    this.pool = pool;
    this.metadata = column.struct(Column.METADATA);
    long entries = metadata.size(ColumnData.VALUES);
    require(leaf.isFlat() ? entries == rows : entries >= rows, "it has the wrong number of rows");
    long data = metadata.size(ColumnData.DATA_OFFSET);
    long start = metadata.number(ColumnData.DICTIONARY_OFFSET, 0);
    file.take(start > 0 && start < data ? start : data);
    for (long seen = 0; seen < entries; ) {
      Struct header = Struct.read(file);
      long body = file.take(header.count(Header.BYTES));
      int type = header.count(Header.TYPE);
      if (type == PageType.DICTIONARY) {
        require(dictionary == null, "a row group has two dictionaries");
        dictionary = new Page(this, header, body, 0);
      } else if (type == PageType.DATA || type == PageType.DATA_V2) {
        Page page = new Page(this, header, body, seen);
        require(page.end() <= entries, "a page has too many values");
        if (page.end() > seen) {
          pages.add(page);
        }
        seen = page.end();
      }
    }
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
    return pages;
  }

  /** Holds and returns the pages that have the entries {@code [first, end)}. */
  Page[] hold(long first, long end) {
    int low = 0;
    for (int high = pages.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (pages.get(middle).end() > first) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    List<Page> held = new ArrayList<>();
    for (int i = low; i < pages.size() && pages.get(i).first() < end; i++) {
      pages.get(i).hold();
      held.add(pages.get(i));
    }
    return held.toArray(new Page[0]);
  }
}
