package io.tabledelta.arrow;

import io.tabledelta.binary.Portable;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Rows as Arrow batches, which {@link ArrowTables} reads back with the same types and values. */
public final class ArrowRows {
  private final BufferAllocator allocator;
  private final List<ArrowBuf> buffers = new ArrayList<>();

  private ArrowRows(BufferAllocator allocator) {
    this.allocator = allocator;
  }

  /** Fails, with the remedy, if this JVM does not let Arrow reach native memory. */
  public static void requireAccess() {
    if (!Buffer.class.getModule().isOpen("java.nio", BufferAllocator.class.getModule())) {
      throw new TableDeltaException(
          "Arrow cannot reach native memory."
              + " Start Java with --add-opens=java.base/java.nio=ALL-UNNAMED.");
    }
  }

  /** A new allocator for {@link #toArrow}, after {@link #requireAccess}. */
  public static BufferAllocator newAllocator() {
    requireAccess();
    return new RootAllocator();
  }

  public static org.apache.arrow.vector.types.pojo.Schema schema(Schema schema) {
    return new org.apache.arrow.vector.types.pojo.Schema(
        schema.fields().stream().map(f -> ArrowTypes.field(f.name(), f.type())).toList());
  }

  /** Copies rows into a batch, which the caller closes. */
  public static VectorSchemaRoot toArrow(Rows rows, BufferAllocator allocator) {
    requireAccess();
    VectorSchemaRoot root = VectorSchemaRoot.create(schema(rows.schema()), allocator);
    try (Allocator scratch = new Allocator()) {
      for (int c = 0; c < rows.columns().length; c++) {
        Cells stored = rows.column(c);
        ColumnType type = Portable.ARROW.stored(stored.type());
        if (!Portable.isStoredAsItIs(stored.type(), type)) {
          stored = new Cells(type, scratch);
          Portable.store(rows.column(c), stored, rows.schema().field(c).name());
        }
        new ArrowRows(allocator).load(root.getVector(c), stored);
      }
      root.setRowCount(rows.size());
      return root;
    } catch (RuntimeException | Error e) {
      root.close();
      throw e;
    }
  }

  private void load(FieldVector vector, Cells cells) {
    try {
      int nulls = storeBits(cells, true);
      int width = ArrowTypes.width(vector.getField().getType());
      if (cells.type().kind() == Kind.BOOLEAN) {
        storeBits(cells, false);
      } else if (width < 0) {
        storeStrings(cells, vector.getName());
      } else if (cells.type().isWord()) {
        storeWords(cells, width);
      } else {
        storeFixed(cells, width, vector.getName());
      }
      vector.loadFieldBuffers(new ArrowFieldNode(cells.size(), nulls), buffers);
    } finally {
      buffers.forEach(ArrowBuf::close);
    }
  }

  /** Adds a buffer, with room to write a whole word at its last byte. */
  private long newBuffer(long bytes) {
    ArrowBuf buffer = allocator.buffer(bytes + Long.BYTES);
    buffers.add(buffer);
    buffer.writerIndex(bytes);
    return buffer.memoryAddress();
  }

  /** Stores whether each cell is present, or else whether it is true, and counts the zeros. */
  private int storeBits(Cells cells, boolean presence) {
    long address = newBuffer((cells.size() + 7) / 8);
    int zeros = cells.size();
    for (int first = 0; first < cells.size(); first += Long.SIZE) {
      long bits = 0;
      for (int row = first; row < Math.min(first + Long.SIZE, cells.size()); row++) {
        bits |= (presence ? ~cells.length(row) >>> 31 : cells.word(row)) << row;
      }
      Memory.putLong(address + first / 8, bits);
      zeros -= Long.bitCount(bits);
    }
    return zeros;
  }

  /** Each word is written whole, and the next overwrites what is too much. */
  private void storeWords(Cells cells, int width) {
    long address = newBuffer((long) width * cells.size());
    for (int row = 0; row < cells.size(); row++, address += width) {
      Memory.putLong(address, cells.word(row));
      if (width > Long.BYTES) {
        Memory.putLong(address + Long.BYTES, cells.word(row) >> 63);
      }
    }
  }

  private void storeFixed(Cells cells, int width, String column) {
    long address = newBuffer((long) width * cells.size());
    for (int row = 0; row < cells.size(); row++, address += width) {
      if (cells.isNull(row)) {
        Memory.segment(address, width).fill((byte) 0);
      } else {
        Portable.storeFixed(cells, row, address, width, ByteOrder.LITTLE_ENDIAN, column);
      }
    }
  }

  private void storeStrings(Cells cells, String column) {
    long offsets = newBuffer(4L * (cells.size() + 1));
    long end = 0;
    Memory.putInt(offsets, 0);
    for (int row = 0; row < cells.size(); row++) {
      end += Math.max(cells.length(row), 0);
      Memory.putInt(offsets + 4L * (row + 1), (int) end);
    }
    if (end > Integer.MAX_VALUE) {
      throw new TableDeltaException(
          "A few neighbouring values of \"" + column + "\" hold over 2 GB. Write CSV instead.");
    }
    long data = newBuffer(end);
    for (int row = 0; row < cells.size(); row++) {
      if (cells.length(row) > 0) {
        Memory.copy(cells.address(row), data, cells.length(row));
        data += cells.length(row);
      }
    }
  }
}
