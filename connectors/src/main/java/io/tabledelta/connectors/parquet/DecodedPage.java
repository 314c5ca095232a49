package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.memory.Memory;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A page that is decompressed and checked, and whose entries can be read in any order. */
final class DecodedPage {
  private final Chunk chunk;
  private final Lease memory;
  private final int count;
  private final PageValues values;
  private final boolean isIndexed;
  private final @Nullable Dictionary dictionary;

  /** Of a flat column. */
  private Presence presence = Presence.ALL;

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
    this.isIndexed = header.isIndexed();
    try (Lease scratch = chunk.pool().lease()) {
      Bytes in = open(header, body, ValueDecoder.isInPlace(encoding) ? memory : scratch);
      ValueDecoder decoder = new ValueDecoder(chunk.leaf(), in, stored, memory);
      this.values = isIndexed ? decoder.indexes(chunk) : decoder.decode(encoding);
    }

    this.dictionary =
        header.type() == PageType.DICTIONARY
            ? new Dictionary(values, count, chunk.leaf(), memory, chunk.pool().allocator())
            : null;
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
      stored = presence.position(count);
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

  /** How many cells {@link #read} can give. */
  int readable() {
    return chunk.leaf().isFlat() ? count : stored;
  }

  /** Of a dictionary page. */
  Dictionary dictionary() {
    return Objects.requireNonNull(dictionary);
  }

  Presence presence() {
    return presence;
  }

  PageValues values() {
    return values;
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
    int first = fetch(offset, rows, from, to, into);
    if (!isIndexed) {
      chunk.leaf().convert(into, first);
    }
  }

  /** As {@link #read}, but leaves the values of a flat column as they are stored. */
  void readBytes(int offset, int[] rows, int from, int to, Cells into) {
    if (values instanceof PageValues.Indexed indexed) {
      int[] entries = new int[to - from];
      for (int i = 0; i < entries.length; i++) {
        int position = presence.locate(offset + rows[from + i]);
        entries[i] = position < 0 ? -1 : (int) indexed.index(position);
      }
      int first = into.extend(entries.length);
      PageValues stored = indexed.dictionary().decoded().values;
      stored.fetch(0, entries, 0, entries.length, into.words(), into.lengths(), first);
    } else {
      fetch(offset, rows, from, to, into);
    }
  }

  /** Returns the position of the first cell that it appends. */
  private int fetch(int offset, int[] rows, int from, int to, Cells into) {
    int first = into.extend(to - from);
    int[] lengths = into.lengths();
    if (presence.isAll()) {
      values.fetch(offset, rows, from, to, into.words(), lengths, first - from);
    } else {
      presence.locate(offset, rows, from, to, lengths, first - from);
      values.fetch(0, lengths, first, into.size(), into.words(), lengths, 0);
    }
    return first;
  }

  /**
   * Sets {@code codes[at + i]} to the entry of the dictionary for {@code count} rows, or for a NULL
   * to {@code absent}. Returns false if the page has no indexes.
   */
  boolean readCodes(int row, int count, int absent, int[] codes, int at) {
    if (!(values instanceof PageValues.Indexed indexed)) {
      return false;
    }
    int position = presence.position(row);
    if (presence.isAll()) {
      for (int i = 0; i < count; i++) {
        codes[at + i] = (int) indexed.index(position + i);
      }
    } else {
      for (int i = 0; i < count; i++) {
        int present = presence.bit(row + i);
        codes[at + i] = absent + (((int) indexed.index(position) - absent) & -present);
        position += present;
      }
    }
    return true;
  }

  /**
   * Compares {@code count} rows of two flat columns that store values alike, and sets {@code
   * unlike[at + i]} where they may differ. Returns false if the encodings are too far apart.
   */
  boolean markUnlike(
      int row, DecodedPage other, int otherRow, int count, boolean[] unlike, int at) {
    if (!values.isLike(other.values)) {
      return false;
    }
    // Between the rows that are NULL on one side only, the values lie side by side on both.
    for (int done = 0; done < count; done++) {
      int from = row + done;
      int position = presence.position(from);
      int distance = other.presence.position(otherRow + done) - position;
      done += presence.countAlike(from, other.presence, otherRow + done, count - done);
      for (int end = presence.position(row + done); position < end; position++) {
        position += values.countAlike(position, other.values, position + distance, end - position);
        if (position < end) {
          from = presence.row(position, from);
          unlike[at + from - row] = true;
        }
      }
      if (done < count) {
        unlike[at + done] = true;
      }
    }
    return true;
  }
}
