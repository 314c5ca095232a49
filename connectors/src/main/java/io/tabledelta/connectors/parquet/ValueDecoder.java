package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.parquet.Spec.Encoding;
import io.tabledelta.connectors.parquet.Spec.Physical;
import io.tabledelta.memory.Memory;

/** Checks the bounds of a page's {@code count} values, and lays them out, in place where it can. */
record ValueDecoder(Leaf leaf, Bytes in, int count, Lease memory) {
  private static final int LONG_VALUE = 64;
  private static final int READ_AHEAD = 16 << 10;
  private static final String OUTSIDE = "a value lies outside its page";

  /** Whether decoded values refer to the bytes of their page. */
  static boolean isInPlace(int encoding) {
    return encoding == Encoding.PLAIN || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY;
  }

  PageValues decode(int encoding) {
    Physical physical = leaf.node().physical();
    int width = leaf.node().width();
    if (count == 0) {
      return new PageValues.None();
    } else if (encoding == Encoding.PLAIN) {
      return plain(physical, width);
    } else if (encoding == Encoding.RLE && physical == Physical.BOOLEAN) {
      return new PageValues.Words(unpack(new Runs(in.counted(), 1), 2), 1);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && width > 0) {
      return fixed(interleave(width));
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (physical == Physical.INT32 || physical == Physical.INT64)) {
      return fixed(deltas(width));
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && physical == Physical.BYTE_ARRAY) {
      return afterLengths();
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (physical == Physical.BYTE_ARRAY || physical == Physical.FIXED_BYTES)) {
      return afterPrefixes(width);
    }
    throw new MalformedException(
        "a page has an unknown encoding for " + physical + ", " + encoding);
  }

  PageValues indexes(Chunk chunk) {
    if (count == 0) {
      return new PageValues.None();
    }
    Page dictionary = chunk.dictionary();
    Runs runs = new Runs(in, in.unsignedByte());
    return new PageValues.Indexed(
        unpack(runs, dictionary.header().count()), runs.width(), dictionary);
  }

  private long unpack(Runs runs, int limit) {
    long address = memory.take((long) runs.width() * count);
    runs.unpack(count, limit, address);
    return address;
  }

  private PageValues plain(Physical physical, int width) {
    return switch (physical) {
      case BOOLEAN -> new PageValues.Bits(in.take((count + 7L) / 8));
      case BYTE_ARRAY -> eachAfterItsLength();
      default -> fixed(in.take((long) width * count));
    };
  }

  private PageValues fixed(long address) {
    return switch (leaf.node().physical()) {
      case INT32, FLOAT, INT64, DOUBLE -> new PageValues.Words(address, leaf.node().width());
      default -> new PageValues.FixedBytes(address, leaf.node().width());
    };
  }

  private long interleave(int width) {
    long streams = in.take((long) width * count);
    long values = memory.take((long) width * count);
    for (long stream = 0; stream < width; stream++) {
      for (int i = 0; i < count; i++) {
        Memory.putByte(
            values + (long) width * i + stream, Memory.getByte(streams + stream * count + i));
      }
    }
    return values;
  }

  private long deltas(int width) {
    long values = memory.take((long) width * count);
    Deltas.unpack(in, count, values, width);
    return values;
  }

  private PageValues eachAfterItsLength() {
    require(count <= in.remaining() / Integer.BYTES, OUTSIDE);
    long data = in.address();
    long offsets = memory.take(4L * (count + 1L));
    findEnds(data, in.remaining(), offsets, count);
    return new PageValues.Strings(data, offsets, Integer.BYTES);
  }

  private static void findEnds(long data, long size, long offsets, int count) {
    long end = 0;
    Memory.putInt(offsets, 0);
    long cached = size > (long) LONG_VALUE * count ? 0 : Long.MAX_VALUE;
    for (long at = offsets + 4, last = offsets + 4L * count; at <= last; at += 4) {
      // Each length leads to the next, so every long value would otherwise cost a cache miss.
      if (end >= cached) {
        cached = Math.min(end + READ_AHEAD, size);
        Memory.touchAll(data + end, data + cached);
      }
      end += Integer.BYTES + Integer.toUnsignedLong(Memory.getInt(data + end));
      if (end > size) {
        throw new MalformedException(OUTSIDE);
      }
      Memory.putInt(at, (int) end);
    }
  }

  private PageValues afterLengths() {
    long offsets = memory.take(4L * (count + 1L));
    Deltas.unpack(in, count, offsets + 4, Integer.BYTES);
    long data = in.address();
    Memory.putInt(offsets, 0);
    for (int i = 1; i <= count; i++) {
      in.take(Memory.getInt(offsets + 4L * i));
      Memory.putInt(offsets + 4L * i, (int) (in.address() - data));
    }
    return new PageValues.Strings(data, offsets, 0);
  }

  /** Each value starts with some bytes of the one before. */
  private PageValues afterPrefixes(int width) {
    long prefixes = deltas(Integer.BYTES);
    long offsets = memory.take(4L * (count + 1L));
    Deltas.unpack(in, count, offsets + 4, Integer.BYTES);
    Memory.putInt(offsets, 0);
    long end = 0;
    for (long i = 0, length = 0; i < count; i++) {
      long prefix = Memory.getInt(prefixes + 4 * i);
      long suffix = Memory.getInt(offsets + 4 * i + 4);
      require(prefix >= 0 && prefix <= length && suffix >= 0 && suffix <= in.remaining(), OUTSIDE);
      length = prefix + suffix;
      end += length;
      require(end <= Integer.MAX_VALUE && (width == 0 || length == width), OUTSIDE);
      Memory.putInt(offsets + 4 * i + 4, (int) end);
    }
    long data = memory.take(end);
    for (long i = 0, previous = data; i < count; i++) {
      long start = data + Memory.getInt(offsets + 4 * i);
      int prefix = Memory.getInt(prefixes + 4 * i);
      long suffix = data + Memory.getInt(offsets + 4 * i + 4) - start - prefix;
      Memory.copy(previous, start, prefix);
      Memory.copy(in.take(suffix), start + prefix, suffix);
      previous = start;
    }
    return new PageValues.Strings(data, offsets, 0);
  }
}
