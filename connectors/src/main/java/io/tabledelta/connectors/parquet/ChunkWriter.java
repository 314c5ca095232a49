package io.tabledelta.connectors.parquet;

import io.tabledelta.connectors.parquet.PageEncoder.Encoded;
import io.tabledelta.connectors.parquet.Spec.ColumnData;
import io.tabledelta.connectors.parquet.Spec.Compression;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.PageCount;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.connectors.parquet.Spec.Statistics;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects one column of a row group. Its pages refer to a dictionary until one does not suit that,
 * or would not fit; from there on they are plain, as other writers have it.
 */
final class ChunkWriter implements AutoCloseable {
  private static final int DICTIONARY_ENTRIES = 1 << 15;
  private static final int DICTIONARY_BYTES = 1 << 20;
  private static final int WRITE_BYTES = 1 << 18;

  private final PageEncoder encoder;
  private final DistinctValues dictionary;
  private final Bounds bounds;
  private final List<Encoded> pages = new ArrayList<>();
  private int indexedPages;
  private long nulls;
  private long bytes;

  ChunkWriter(PageEncoder encoder) {
    this.encoder = encoder;
    this.dictionary = new DistinctValues(encoder.type(), true, encoder.allocator());
    this.bounds = new Bounds(encoder);
  }

  /** Whether every page so far refers to the dictionary. */
  boolean isIndexed() {
    return indexedPages == pages.size();
  }

  long heldBytes() {
    return bytes + dictionary.bytes();
  }

  void add(PendingPage page) {
    page.addTo(bounds);
    nulls += page.nulls();
    boolean isIndexed =
        isIndexed()
            && page.suitsDictionary()
            && dictionary.size() + page.distinct().size() <= DICTIONARY_ENTRIES
            && dictionary.bytes() + page.distinct().bytes() <= DICTIONARY_BYTES;
    pages.add(isIndexed ? page.indexed(dictionary) : page.plain());
    indexedPages += isIndexed ? 1 : 0;
    bytes += pages.getLast().bytes().size();
  }

  /** Writes the chunk, which starts at {@code position} of the file, and returns its metadata. */
  Struct writeTo(OutputStream out, long position, long rows) throws IOException {
    Struct metadata = new Struct();
    List<Integer> encodings = new ArrayList<>(List.of(Encoding.PLAIN, Encoding.RLE));
    List<Struct> counts = new ArrayList<>();
    long dictionaryBytes = 0;
    int plainPages = pages.size() - indexedPages;
    if (indexedPages > 0) {
      pages.addFirst(encoder.dictionaryPage(dictionary.values()));
      dictionaryBytes = pages.getFirst().bytes().size();
      metadata.with(ColumnData.DICTIONARY_OFFSET, position);
      encodings.add(Encoding.RLE_DICTIONARY);
      counts.add(count(PageType.DICTIONARY, Encoding.PLAIN, 1));
      counts.add(count(PageType.DATA, Encoding.RLE_DICTIONARY, indexedPages));
    }
    if (plainPages > 0) {
      counts.add(count(PageType.DATA, Encoding.PLAIN, plainPages));
    }
    long expanded = 0;
    for (Encoded page : pages) {
      write(page.bytes(), out);
      expanded += page.expandedSize();
    }
    Struct statistics = new Struct().with(Statistics.NULLS, nulls);
    bounds.addTo(statistics);
    return metadata
        .with(ColumnData.TYPE, encoder.physical().ordinal())
        .with(ColumnData.ENCODINGS, encodings)
        .with(ColumnData.PATH, List.of(encoder.column()))
        .with(ColumnData.CODEC, Compression.SNAPPY)
        .with(ColumnData.VALUES, rows)
        .with(ColumnData.EXPANDED_BYTES, expanded)
        .with(ColumnData.BYTES, dictionaryBytes + bytes)
        .with(ColumnData.DATA_OFFSET, position + dictionaryBytes)
        .with(ColumnData.STATISTICS, statistics)
        .with(ColumnData.PAGE_COUNTS, counts);
  }

  private static void write(Block page, OutputStream out) throws IOException {
    for (long at = 0; at < page.size(); at += WRITE_BYTES) {
      out.write(Memory.bytes(page.address() + at, (int) Math.min(WRITE_BYTES, page.size() - at)));
    }
  }

  private static Struct count(int type, int encoding, int pages) {
    return new Struct()
        .with(PageCount.TYPE, type)
        .with(PageCount.ENCODING, encoding)
        .with(PageCount.PAGES, pages);
  }

  @Override
  public void close() {
    pages.forEach(page -> page.bytes().close());
    dictionary.close();
    bounds.close();
  }
}
