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
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.util.function.LongUnaryOperator;
import org.xerial.snappy.Snappy;

/**
 * Encodes the pages of one column, on any thread, and compresses them with Snappy. The methods that
 * put bytes at an address return their end, and may write a block beyond it.
 *
 * @param type what the column is stored as
 */
record PageEncoder(String column, ColumnType type, Physical physical, Allocator allocator) {
  /** The bytes of a UUID or a wide decimal. */
  static final int FIXED_WIDTH = 16;

  private static final int MAX_BYTES = Integer.MAX_VALUE / 4 * 3;

  /** For the lengths and headers of runs, and for what is written beyond the end. */
  private static final int SPARE_BYTES = 64;

  /**
   * A page with its header, and the size of both before compression. It is off the heap, so that
   * the collector need not copy it while it waits for its row group.
   */
  record Encoded(Block bytes, long expandedSize) {}

  PageEncoder(String column, ColumnType type, Allocator allocator) {
    this(column, type, ParquetTypes.physical(type), allocator);
  }

  /**
   * The cells as the words and bytes that a page holds, which the other methods take. They may be
   * the same cells.
   */
  Cells store(Cells cells) {
    if (physical != Physical.FIXED_BYTES
        && cells.type().isHeldLike(type)
        && Portable.isStoredAsItIs(type, type)) {
      return cells;
    }
    Cells stored = new Cells(type, allocator);
    Portable.store(cells, stored, column);
    for (int row = 0; physical == Physical.FIXED_BYTES && row < stored.size(); row++) {
      if (!stored.isNull(row)) {
        long bytes = stored.space(FIXED_WIDTH);
        Portable.storeFixed(stored, row, bytes, FIXED_WIDTH, ByteOrder.BIG_ENDIAN, column);
        stored.set(row, bytes, FIXED_WIDTH);
      }
    }
    return stored;
  }

  Encoded plainPage(Cells cells, int nulls) {
    return compress(
        dataHeader(cells.size(), Encoding.PLAIN),
        cells.size() + mostBytes(cells),
        at -> putPlain(cells, putLevels(cells, nulls, at)));
  }

  /** A page of an index for each cell that is not NULL, into a dictionary of so many entries. */
  Encoded indexedPage(Cells cells, int nulls, int[] indexes, int entries) {
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, entries - 1));
    return compress(
        dataHeader(cells.size(), Encoding.RLE_DICTIONARY),
        (1L + Integer.BYTES) * cells.size(),
        start -> {
          long at = putLevels(cells, nulls, start);
          Memory.putByte(at, (byte) bits);
          return putPackedRun(indexes, cells.size() - nulls, bits, at + 1);
        });
  }

  Encoded dictionaryPage(Cells entries) {
    Struct data =
        new Struct().with(Data.VALUES, entries.size()).with(Data.ENCODING, Encoding.PLAIN);
    return compress(
        new Struct().with(Header.TYPE, PageType.DICTIONARY).with(Header.DICTIONARY, data),
        mostBytes(entries),
        at -> putPlain(entries, at));
  }

  private static Struct dataHeader(int rows, int encoding) {
    Struct data =
        new Struct()
            .with(Data.VALUES, rows)
            .with(Data.ENCODING, encoding)
            .with(Data.DEFINITION_ENCODING, Encoding.RLE)
            .with(Data.REPETITION_ENCODING, Encoding.RLE);
    return new Struct().with(Header.TYPE, PageType.DATA).with(Header.DATA, data);
  }

  private static long mostBytes(Cells cells) {
    return (long) Long.BYTES * cells.size() + (cells.type().isWord() ? 0 : cells.countBytes());
  }

  private Encoded compress(Struct header, long mostBytes, LongUnaryOperator putBody) {
    if (mostBytes > MAX_BYTES) {
      throw new TableDeltaException(
          "A few neighbouring values of \"" + column + "\" hold over 1.5 GB. Write CSV instead.");
    }
    int room = (int) mostBytes + SPARE_BYTES;
    try (Block block = allocator.allocateHot((long) room + Snappy.maxCompressedLength(room))) {
      int size = (int) (putBody.applyAsLong(block.address()) - block.address());
      int compressed = (int) Snappy.rawCompress(block.address(), size, block.address() + room);
      ByteArrayOutputStream head = new ByteArrayOutputStream();
      header.with(Header.EXPANDED_BYTES, size).with(Header.BYTES, compressed).writeTo(head);
      Block bytes = allocator.allocateUncleared((long) head.size() + compressed);
      Memory.copy(head.toByteArray(), 0, bytes.address(), head.size());
      Memory.copy(block.address() + room, bytes.address() + head.size(), compressed);
      return new Encoded(bytes, (long) head.size() + size);
    } catch (IOException e) {
      throw new UncheckedIOException(e); // Snappy declares it, but compresses any bytes.
    }
  }

  /** The definition levels after their length, as one run. */
  private static long putLevels(Cells cells, int nulls, long start) {
    long at = start + Integer.BYTES;
    if (nulls == 0) {
      at = putVarint(cells.size() << 1, at);
      Memory.putByte(at++, (byte) 1);
    } else {
      int[] levels = new int[cells.size()];
      for (int row = 0; row < levels.length; row++) {
        levels[row] = ~cells.length(row) >>> 31;
      }
      at = putPackedRun(levels, levels.length, 1, at);
    }
    Memory.putInt(start, (int) (at - start) - Integer.BYTES);
    return at;
  }

  /** A run of whole groups of eight, or nothing for no numbers. */
  private static long putPackedRun(int[] numbers, int count, int bits, long start) {
    int groups = Math.ceilDiv(count, Byte.SIZE);
    return count == 0 ? start : putPacked(numbers, count, bits, putVarint(groups << 1 | 1, start));
  }

  private static long putPacked(int[] numbers, int count, int bits, long start) {
    long at = start;
    long pending = 0;
    for (int i = 0, used = 0; i < count; i++) {
      pending |= (long) numbers[i] << used;
      used += bits;
      Memory.putLong(at, pending);
      at += used >>> 3;
      pending >>>= used & -8;
      used &= 7;
    }
    long end = start + (long) Math.ceilDiv(count, Byte.SIZE) * bits;
    Memory.fill(at, end - at, (byte) 0);
    Memory.putByte(at, (byte) pending);
    return end;
  }

  private static long putVarint(int number, long at) {
    for (; number >>> 7 != 0; number >>>= 7) {
      Memory.putByte(at++, (byte) (number | 0x80));
    }
    Memory.putByte(at, (byte) number);
    return at + 1;
  }

  private long putPlain(Cells cells, long at) {
    return switch (physical) {
      case BOOLEAN -> putFlags(cells, at);
      case INT32, FLOAT -> putWords(cells, Integer.BYTES, at);
      case INT64, DOUBLE -> putWords(cells, Long.BYTES, at);
      case BYTE_ARRAY -> putStrings(cells, Integer.BYTES, at);
      case FIXED_BYTES, INT96 -> putStrings(cells, 0, at);
    };
  }

  private static long putFlags(Cells cells, long at) {
    int[] flags = new int[cells.size()];
    int count = 0;
    for (int row = 0; row < flags.length; row++) {
      flags[count] = cells.word(row) == 0 ? 0 : 1;
      count += ~cells.length(row) >>> 31;
    }
    return putPacked(flags, count, 1, at);
  }

  /** The next value overwrites a NULL. */
  private static long putWords(Cells cells, int width, long at) {
    for (int row = 0; row < cells.size(); row++) {
      Memory.putLong(at, cells.word(row));
      at += width & ~(cells.length(row) >> 31);
    }
    return at;
  }

  private static long putStrings(Cells cells, int lengthBytes, long at) {
    for (int row = 0; row < cells.size(); row++) {
      int length = cells.length(row);
      if (length != Cells.NULL) {
        Memory.putInt(at, length);
        at += lengthBytes;
        putBytes(cells.address(row), length, at);
        at += length;
      }
    }
    return at;
  }

  private static void putBytes(long from, int length, long to) {
    if (length > 0 && length <= Memory.BLOCK && Memory.mayReadBlock(from)) {
      Memory.putLong(to, Memory.getLong(from));
      Memory.putLong(to + Long.BYTES, Memory.getLong(from + Long.BYTES));
    } else {
      Memory.copy(from, to, length);
    }
  }
}
