package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.Conversion;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A page that is decompressed and checked, and whose entries can be read in any order. */
final class DecodedPage {
  /** The size of one of a dictionary's {@link #entries}. */
  static final int ENTRY_BYTES = Long.BYTES + Integer.BYTES;

  private static final int[] EVERY_ROW = IntStream.range(0, Batch.MAX_ROWS).toArray();

  private final Chunk chunk;
  private final Lease memory;
  private final int count;
  private final PageValues values;
  private final Conversion conversion;
  private final long entries;

  /** Of a flat column: see {@link Runs#presence}. */
  private long @Nullable [] presence;

  /** Of a nested column: the addresses of a byte for each entry, or 0 if all levels are 0. */
  private long repetitions;

  private long definitions;
  private int stored;

  /** Decodes a mapped body into {@code memory}. */
  DecodedPage(Chunk chunk, PageHeader header, long body, Lease memory) {
    this.chunk = chunk;
    this.memory = memory;
    this.count = header.count();
    this.stored = count;
    verifyChecksum(header, body);
    int encoding = header.encoding();
    boolean isIndexed =
        encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
    try (Lease scratch = chunk.pool().lease()) {
      Bytes in = open(header, body, ValueDecoder.isInPlace(encoding) ? memory : scratch);
      ValueDecoder decoder = new ValueDecoder(chunk.leaf(), in, stored, memory);
      this.values = isIndexed ? decoder.indexes(chunk) : decoder.decode(encoding);
    }
    this.conversion = isIndexed ? Conversion.NONE : chunk.leaf().decoding().conversion();
    this.entries = header.type() == PageType.DICTIONARY ? convertEntries() : 0;
  }

  private static void verifyChecksum(PageHeader header, long body) {
    if (header.checksum() != PageHeader.NO_CHECKSUM) {
      CRC32 sum = new CRC32();
      byte[] buffer = new byte[Math.min(header.size(), 1 << 15)];
      for (int done = 0, size; done < header.size(); done += size) {
        size = Math.min(buffer.length, header.size() - done);
        Memory.copy(body + done, buffer, 0, size);
        sum.update(buffer, 0, size);
      }
      require((int) sum.getValue() == header.checksum(), "a page fails its checksum");
    }
  }

  /** Decodes the levels, and returns the bytes of the values. */
  private Bytes open(PageHeader header, long body, Lease bytes) {
    Bytes in = new Bytes(body, header.size());
    if (header.type() == PageType.DATA_V2) {
      decodeLevels(in.slice(header.repetition()), in.slice(header.definition()));
      int expanded = header.expandedSize() - (int) (in.address() - body);
      return header.isCompressed() ? expand(in, expanded, bytes) : in;
    }
    in = expand(in, header.expandedSize(), bytes);
    if (header.type() == PageType.DATA) {
      Node node = chunk.leaf().node();
      decodeLevels(
          levels(in, node.repetition(), header.repetition()),
          levels(in, node.definition(), header.definition()));
    }
    return in;
  }

  private Bytes expand(Bytes in, int expanded, Lease bytes) {
    Codec codec = chunk.codec();
    if (codec == null) {
      return in;
    }
    require(expanded >= 0 && expanded <= chunk.expandedBytes(), "a page has an impossible size");
    return new Bytes(
        bytes.decompress(codec, in.address(), (int) in.remaining(), expanded), expanded);
  }

  private static Bytes levels(Bytes in, int highest, int encoding) {
    require(
        highest == 0 || encoding == Encoding.RLE, "a page's levels are not in the RLE encoding");
    return highest == 0 ? in.slice(0) : in.counted();
  }

  private void decodeLevels(Bytes repetitionRuns, Bytes definitionRuns) {
    Node node = chunk.leaf().node();
    if (node.definition() == 0) {
      return;
    }
    if (chunk.leaf().isFlat()) {
      presence = new Runs(definitionRuns, 1).presence(count);
      stored = presence == null ? count : (int) (presence[presence.length - 1] >>> Integer.SIZE);
      return;
    }
    repetitions = node.repetition() == 0 ? 0 : unpackLevels(repetitionRuns, node.repetition());
    definitions = unpackLevels(definitionRuns, node.definition());
    stored = 0;
    for (int entry = 0; entry < count; entry++) {
      stored += definition(entry) == node.definition() ? 1 : 0;
    }
  }

  private long unpackLevels(Bytes runs, int highest) {
    long levels = memory.take(count);
    new Runs(runs, Integer.SIZE - Integer.numberOfLeadingZeros(highest))
        .unpack(count, highest + 1, levels);
    return levels;
  }

  private long convertEntries() {
    long table = memory.take((long) ENTRY_BYTES * count);
    try (Cells cells = new Cells(chunk.leaf().decoding().type(), chunk.pool().allocator())) {
      for (int done = 0; done < count; done += cells.size()) {
        cells.clear();
        read(done, EVERY_ROW, 0, Math.min(EVERY_ROW.length, count - done), cells);
        if (!conversion.equals(Conversion.NONE) && !cells.type().isWord()) {
          keepBytes(cells);
        }
        storeEntries(cells, table + (long) ENTRY_BYTES * done);
      }
    }
    return table;
  }

  /** The bytes that a conversion makes would end with the cells. */
  private void keepBytes(Cells cells) {
    long next = memory.take(Arrays.stream(cells.lengths(), 0, cells.size()).asLongStream().sum());
    for (int row = 0; row < cells.size(); next += cells.length(row++)) {
      Memory.copy(cells.address(row), next, cells.length(row));
      cells.set(row, next, cells.length(row));
    }
  }

  private static void storeEntries(Cells cells, long entry) {
    for (int row = 0; row < cells.size(); row++, entry += ENTRY_BYTES) {
      Memory.putLong(entry, cells.word(row));
      Memory.putInt(entry + Long.BYTES, cells.length(row));
    }
  }

  /** How many cells {@link #read} can give. */
  int readable() {
    return chunk.leaf().isFlat() ? count : stored;
  }

  /** Of a dictionary: the address of the word and length of each entry, ready for a cell. */
  long entries() {
    return entries;
  }

  int repetition(int entry) {
    return repetitions == 0 ? 0 : Memory.getByte(repetitions + entry);
  }

  int definition(int entry) {
    return definitions == 0 ? 0 : Memory.getByte(definitions + entry);
  }

  /**
   * Appends the cells at {@code offset + rows[from..to)}: rows of a flat column's page, stored
   * values of a nested one's.
   */
  void read(int offset, int[] rows, int from, int to, Cells into) {
    int first = into.extend(to - from);
    int[] lengths = into.lengths();
    if (presence == null) {
      values.fetch(offset, rows, from, to, into.words(), lengths, first - from);
    } else {
      locate(presence, offset, rows, from, to, lengths, first - from);
      values.fetch(0, lengths, first, into.size(), into.words(), lengths, 0);
    }
    conversion.apply(into, first);
  }

  /**
   * Finds how many values lie before each row, or -1 for a NULL. From one row to the next, it need
   * not count.
   */
  private static void locate(
      long[] presence, int offset, int[] rows, int from, int to, int[] positions, int shift) {
    for (int i = from, next = -1, position = 0; i < to; i++) {
      int row = offset + rows[i];
      long word = presence[row >>> 5];
      if (row != next) {
        position = (int) (word >>> 32) + Integer.bitCount((int) word & ~(-1 << row));
      }
      int present = ((int) word >>> row) & 1;
      positions[i + shift] = position | (present - 1);
      position += present;
      next = row + 1;
    }
  }
}
