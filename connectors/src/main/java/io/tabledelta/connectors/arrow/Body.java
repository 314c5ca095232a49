package io.tabledelta.connectors.arrow;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.arrow.ArrowArray;
import io.tabledelta.arrow.ArrowTypes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.format.Codec;
import io.tabledelta.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Deals out the buffers of a record batch to its fields, in depth-first order. */
final class Body {
  private static final String LACKING = "a batch does not fit the schema";
  private static final long STORED_AS_IS = -1;

  /** Neither codec can shrink anything further. */
  private static final long BEST_RATIO = 1 << 16;

  private final RecordBatch batch;
  private final Messages.Envelope envelope;
  private final Map<Long, Cells> dictionaries;
  private final Lease memory;
  private int nextNode;
  private int nextBuffer;
  private int nextView;

  Body(RecordBatch batch, Messages.Envelope envelope, Map<Long, Cells> dictionaries, Lease memory) {
    this.batch = batch;
    this.envelope = envelope;
    this.dictionaries = dictionaries;
    this.memory = memory;
  }

  /** The next array. One that is not wanted has no buffers, which saves decompressing them. */
  ArrowArray next(Field field, boolean isWanted) {
    try {
      return array(field, isWanted);
    } catch (IndexOutOfBoundsException _) {
      throw new MalformedException(LACKING);
    }
  }

  private ArrowArray array(Field field, boolean isWanted) {
    require(nextNode < batch.nodesLength(), LACKING);
    FieldNode node = batch.nodes(nextNode++);
    boolean isEncoded = field.getDictionary() != null;
    List<MemorySegment> buffers = new ArrayList<>();
    for (long left = isEncoded ? 2 : countBuffers(ArrowTypes.storage(field)); left > 0; left--) {
      require(nextBuffer < batch.buffersLength(), LACKING);
      Buffer buffer = batch.buffers(nextBuffer++);
      if (isWanted) {
        buffers.add(expand(Messages.slice(envelope.body(), buffer.offset(), buffer.length())));
      }
    }
    List<ArrowArray> children = new ArrayList<>();
    for (Field child : isEncoded ? List.<Field>of() : field.getChildren()) {
      children.add(array(child, isWanted));
    }
    Cells dictionary = isEncoded ? dictionaries.get(field.getDictionary().getId()) : null;
    return new ArrowArray(
        field, rows(node.length()), node.nullCount() != 0, buffers, children, dictionary);
  }

  static int rows(long length) {
    require(length >= 0 && length < Integer.MAX_VALUE, "a batch has an impossible number of rows");
    return (int) length;
  }

  private long countBuffers(ArrowType type) {
    return switch (type.getTypeID()) {
      case Null, RunEndEncoded -> 0;
      case Struct, FixedSizeList -> 1;
      case Utf8, LargeUtf8, Binary, LargeBinary, ListView, LargeListView -> 3;
      case Utf8View, BinaryView -> {
        require(nextView < batch.variadicBufferCountsLength(), LACKING);
        yield 2 + batch.variadicBufferCounts(nextView++);
      }
      case Union -> {
        // Unions once had validity bits.
        nextBuffer += envelope.message().version() < MetadataVersion.V5 ? 1 : 0;
        yield ((ArrowType.Union) type).getMode() == UnionMode.Dense ? 2 : 1;
      }
      default -> 2;
    };
  }

  private @Nullable Codec codec() {
    if (batch.compression() == null) {
      return null;
    }
    return batch.compression().codec() == CompressionType.ZSTD ? Codec.ZSTD : Codec.LZ4_FRAME;
  }

  /** A compressed buffer starts with its size once expanded. */
  private MemorySegment expand(MemorySegment stored) {
    Codec codec = codec();
    if (codec == null || stored.byteSize() == 0) {
      return stored;
    }
    MemorySegment bytes = Messages.slice(stored, Long.BYTES, stored.byteSize() - Long.BYTES);
    long size = Memory.getLong(stored.address());
    if (size == STORED_AS_IS) {
      return bytes;
    }
    require(
        size >= 0 && size <= bytes.byteSize() * BEST_RATIO && (size | bytes.byteSize()) >>> 31 == 0,
        "a compressed buffer has an impossible size, or one over 2 GB");
    return Memory.segment(
        memory.decompress(codec, bytes.address(), (int) bytes.byteSize(), (int) size), size);
  }
}
