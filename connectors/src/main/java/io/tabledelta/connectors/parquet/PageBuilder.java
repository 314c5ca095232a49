package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.Portable;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.connectors.parquet.Spec.Data;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.Header;
import io.tabledelta.connectors.parquet.Spec.PageType;
import io.tabledelta.connectors.parquet.Spec.Physical;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.xerial.snappy.Snappy;

/** Encodes cells of one column as a data page: plain values, compressed with Snappy. */
final class PageBuilder {
  /** The bytes of a UUID or a wide decimal. */
  static final int FIXED_WIDTH = 16;

  private static final int MAX_BYTES = Integer.MAX_VALUE / 4 * 3;

  /** A page with its header, and the size of both before compression. */
  record Encoded(byte[] bytes, long expandedSize) {}

  private final String column;
  private final ColumnType type;
  private final Physical physical;
  private final BitSet nulls = new BitSet();
  private final BitSet flags = new BitSet();
  private ByteBuffer values = ByteBuffer.allocate(0);
  private int count;
  private int flagCount;

  /** A builder for cells that are stored as {@code type}. */
  PageBuilder(String column, ColumnType type) {
    this.column = column;
    this.type = type;
    this.physical = ParquetTypes.physical(type);
  }

  int bytes() {
    return values.position();
  }

  void add(Cells cells, Allocator allocator) {
    try (Cells stored = new Cells(type, allocator)) {
      Portable.store(cells, stored, column);
      long most = 0;
      for (int row = 0; row < stored.size(); row++) {
        most += Math.max(stored.length(row), 0) + FIXED_WIDTH;
      }
      makeRoom(most);
      long scratch = physical == Physical.FIXED_BYTES ? stored.space(FIXED_WIDTH) : 0;
      for (int row = 0; row < stored.size(); row++, count++) {
        if (stored.isNull(row)) {
          nulls.set(count);
        } else {
          add(stored, row, scratch);
        }
      }
    }
  }

  private void makeRoom(long bytes) {
    long needed = values.position() + bytes;
    if (needed > MAX_BYTES) {
      throw new TableDeltaException(
          "A few neighbouring values of \"" + column + "\" hold over 1.5 GB. Write CSV instead.");
    }
    if (needed > values.capacity()) {
      int capacity = (int) Math.min(MAX_BYTES, Math.max(needed, 2L * values.capacity()));
      values = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(values.flip());
    }
  }

  private void add(Cells cells, int row, long scratch) {
    switch (physical) {
      case BOOLEAN -> flags.set(flagCount++, cells.word(row) != 0);
      case INT32, FLOAT -> values.putInt((int) cells.word(row));
      case INT64, DOUBLE -> values.putLong(cells.word(row));
      case BYTE_ARRAY -> {
        values.putInt(cells.length(row));
        addBytes(cells.address(row), cells.length(row));
      }
      case FIXED_BYTES, INT96 -> {
        Portable.storeFixed(cells, row, scratch, FIXED_WIDTH, ByteOrder.BIG_ENDIAN, column);
        addBytes(scratch, FIXED_WIDTH);
      }
    }
  }

  private void addBytes(long address, int length) {
    Memory.copy(address, values.array(), values.position(), length);
    values.position(values.position() + length);
  }

  Encoded encode() throws IOException {
    byte[] levels = levels();
    byte[] bits = packed(flags, flagCount);
    ByteBuffer page =
        ByteBuffer.allocate(Integer.BYTES + levels.length + bits.length + values.position())
            .order(ByteOrder.LITTLE_ENDIAN);
    page.putInt(levels.length).put(levels).put(bits).put(values.flip());
    byte[] compressed = Snappy.compress(page.array());
    Struct data =
        new Struct()
            .with(Data.VALUES, count)
            .with(Data.ENCODING, Encoding.PLAIN)
            .with(Data.DEFINITION_ENCODING, Encoding.RLE)
            .with(Data.REPETITION_ENCODING, Encoding.RLE);
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    new Struct()
        .with(Header.TYPE, PageType.DATA)
        .with(Header.EXPANDED_BYTES, page.capacity())
        .with(Header.BYTES, compressed.length)
        .with(Header.DATA, data)
        .writeTo(header);
    byte[] bytes = Arrays.copyOf(header.toByteArray(), header.size() + compressed.length);
    System.arraycopy(compressed, 0, bytes, header.size(), compressed.length);
    return new Encoded(bytes, (long) header.size() + page.capacity());
  }

  /** The definition levels, as one run. */
  private byte[] levels() {
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    if (nulls.isEmpty()) {
      Struct.writeVarint((long) count << 1, run);
      run.write(1);
    } else {
      nulls.flip(0, count);
      byte[] present = packed(nulls, count);
      Struct.writeVarint((long) present.length << 1 | 1, run);
      run.writeBytes(present);
    }
    return run.toByteArray();
  }

  private static byte[] packed(BitSet bits, int count) {
    return Arrays.copyOf(bits.toByteArray(), (count + 7) / 8);
  }
}
