package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.connectors.format.Shared;
import io.tabledelta.connectors.parquet.Spec.Data;
import io.tabledelta.connectors.parquet.Spec.DataV2;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.Header;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.memory.Memory;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A data or dictionary page. */
final class Page extends Shared {
  private static final PageValues NONE = new PageValues.None();

  private final Chunk chunk;
  private final Struct header;
  private final int type;
  private final Struct details;
  private final long body;
  private final long first;
  private final int count;
  private final Lease memory;

  private int present;
  private PageValues values = NONE;
  private @Nullable Page dictionary;

  /** Of a flat column: see {@link Runs#presence}. */
  private long @Nullable [] presence;

  /** Of a nested column: the addresses of a byte for each entry, or 0 if all levels are 0. */
  private long repetitions;

  private long definitions;

  /** A page whose entries follow {@code first} others of its chunk. */
  Page(Chunk chunk, Struct header, long body, long first) {
    this.chunk = chunk;
    this.header = header;
    this.type = header.count(Header.TYPE);
    this.details =
        header.struct(
            switch (type) {
              case PageType.DATA -> Header.DATA;
              case PageType.DATA_V2 -> Header.DATA_V2;
              default -> Header.DICTIONARY;
            });
    this.body = body;
    this.first = first;
    this.count = details.count(Data.VALUES);
    this.memory = chunk.pool().lease();
  }

  long first() {
    return first;
  }

  long end() {
    return first + count;
  }

  @Override
  protected void load() {
    try (Lease scratch = chunk.pool().lease()) {
      decode(scratch);
    }
  }

  @Override
  protected void unload() {
    values = NONE;
    presence = null;
    memory.close();
    if (dictionary != null) {
      dictionary.release();
      dictionary = null;
    }
  }

  private void decode(Lease scratch) {
    Bytes in = new Bytes(body, header.count(Header.BYTES));
    verifyChecksum(in);
    Node node = chunk.leaf().node();
    int expanded = header.count(Header.EXPANDED_BYTES);
    int encoding =
        switch (type) {
          case PageType.DATA -> details.count(Data.ENCODING);
          case PageType.DATA_V2 -> details.count(DataV2.ENCODING);
          default -> Encoding.PLAIN;
        };
    Lease bytes = ValueDecoder.isInPlace(encoding) ? memory : scratch;
    present = count;
    if (type == PageType.DATA_V2) {
      Bytes repetitionRuns = in.slice(details.count(DataV2.REPETITION_BYTES));
      present = decodeLevels(repetitionRuns, in.slice(details.count(DataV2.DEFINITION_BYTES)));
      if (details.flag(DataV2.IS_COMPRESSED, true)) {
        in = expand(in, expanded - (int) (in.address() - body), bytes);
      }
    } else {
      in = expand(in, expanded, bytes);
      if (type == PageType.DATA) {
        Bytes repetitionRuns = levels(in, node.repetition(), Data.REPETITION_ENCODING);
        present =
            decodeLevels(repetitionRuns, levels(in, node.definition(), Data.DEFINITION_ENCODING));
      }
    }
    ValueDecoder decoder = new ValueDecoder(chunk.leaf(), in, present, memory);
    if (present > 0
        && (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY)) {
      chunk.dictionary().hold();
      dictionary = chunk.dictionary();
      values = decoder.indexes(dictionary.values, dictionary.count);
    } else {
      values = decoder.decode(encoding);
    }
  }

  private void verifyChecksum(Bytes in) {
    if (header.has(Header.CRC)) {
      CRC32 sum = new CRC32();
      byte[] buffer = new byte[(int) Math.min(in.remaining(), 1 << 15)];
      for (long done = 0, size; done < in.remaining(); done += size) {
        size = Math.min(buffer.length, in.remaining() - done);
        Memory.copy(in.address() + done, buffer, 0, (int) size);
        sum.update(buffer, 0, (int) size);
      }
      require((int) sum.getValue() == header.number(Header.CRC, 0), "a page fails its checksum");
    }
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

  private Bytes levels(Bytes in, int highest, int encodingField) {
    if (highest > 0 && details.count(encodingField) != Encoding.RLE) {
      throw new MalformedException("a page's levels are not in the RLE encoding");
    }
    return highest == 0 ? in.slice(0) : in.counted();
  }

  /** Returns how many values the page stores. */
  private int decodeLevels(Bytes repetitionRuns, Bytes definitionRuns) {
    Node node = chunk.leaf().node();
    if (node.definition() == 0) {
      return count;
    }
    if (chunk.leaf().isFlat()) {
      presence = new Runs(definitionRuns, 1).presence(count);
      return presence == null ? count : (int) (presence[presence.length - 1] >>> Integer.SIZE);
    }
    repetitions = node.repetition() == 0 ? 0 : unpackLevels(repetitionRuns, node.repetition());
    definitions = unpackLevels(definitionRuns, node.definition());
    int stored = 0;
    for (int entry = 0; entry < count; entry++) {
      stored += definition(entry) == node.definition() ? 1 : 0;
    }
    return stored;
  }

  private long unpackLevels(Bytes runs, int highest) {
    long levels = memory.take(count);
    new Runs(runs, Integer.SIZE - Integer.numberOfLeadingZeros(highest))
        .unpack(count, highest + 1, levels);
    return levels;
  }

  /** How many cells {@link #read} can give. */
  int readable() {
    return chunk.leaf().isFlat() ? count : present;
  }

  int repetition(int entry) {
    return repetitions == 0 ? 0 : Memory.getByte(repetitions + entry);
  }

  int definition(int entry) {
    return definitions == 0 ? 0 : Memory.getByte(definitions + entry);
  }

  /**
   * Appends, unconverted, the cells at {@code offset + rows[from..to)}: rows of a flat column's
   * page, stored values of a nested one's.
   */
  void read(int offset, int[] rows, int from, int to, Cells into) {
    int shift = into.extend(to - from) - from;
    long[] words = into.words();
    int[] lengths = into.lengths();
    if (presence == null) {
      values.fetch(offset, rows, from, to, words, lengths, shift);
    } else {
      long[] present = presence;
      locate(present, offset, rows, from, to, lengths, shift);
      values.fetch(0, lengths, from + shift, to + shift, words, lengths, 0);
      setNulls(present, offset, rows, from, to, words, lengths, shift);
    }
  }

  /** Finds how many values lie before each row. From one row to the next, it need not count. */
  private static void locate(
      long[] presence, int offset, int[] rows, int from, int to, int[] positions, int shift) {
    for (int i = from, next = -1, position = 0; i < to; i++) {
      int row = offset + rows[i];
      long word = presence[row >>> 5];
      if (row != next) {
        position = (int) (word >>> 32) + Integer.bitCount((int) word & ~(-1 << row));
      }
      positions[i + shift] = position;
      position += ((int) word >>> row) & 1;
      next = row + 1;
    }
  }

  private static void setNulls(
      long[] presence,
      int offset,
      int[] rows,
      int from,
      int to,
      long[] words,
      int[] lengths,
      int shift) {
    for (int i = from; i < to; i++) {
      int row = offset + rows[i];
      int present = -(((int) presence[row >>> 5] >>> row) & 1);
      words[i + shift] &= present;
      lengths[i + shift] |= ~present;
    }
  }
}
