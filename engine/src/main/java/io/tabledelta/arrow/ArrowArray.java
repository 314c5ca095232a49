package io.tabledelta.arrow;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one Arrow column, wherever they lie. Nothing about them has been checked.
 *
 * @param field as in an IPC message, where a dictionary's field has the type of its values
 * @param buffers in the order of an IPC message
 * @param dictionary the values that the indexes refer to, if the field has a dictionary
 */
public record ArrowArray(
    Field field,
    int length,
    boolean hasNulls,
    List<MemorySegment> buffers,
    List<ArrowArray> children,
    @Nullable Cells dictionary) {

  /** The address of a buffer that must hold this many bytes. */
  long address(int buffer, long bytes) {
    MalformedException.require(
        buffer < buffers.size() && bytes >= 0 && buffers.get(buffer).byteSize() >= bytes,
        "a buffer is too short for its rows");
    return buffers.get(buffer).address();
  }

  /** The address of the validity bits, or 0 if no row is NULL. */
  long validity() {
    return hasNulls ? address(0, (length + 7L) / 8) : 0;
  }

  /** The address of the offsets, of which there is one more than rows. */
  long offsets(int width) {
    return address(1, length == 0 ? 0 : (length + 1L) * width);
  }

  static boolean isNull(long validity, int row) {
    return validity != 0 && StoredColumn.bit(validity, row) == 0;
  }

  /** A signed integer of {@code width} bytes. */
  static long integer(long values, int width, long row) {
    return switch (width) {
      case Long.BYTES -> Memory.getLong(values + 8 * row);
      case Integer.BYTES -> Memory.getInt(values + 4 * row);
      case Short.BYTES -> (short) Memory.getPrefix(values + 2 * row, 2);
      default -> Memory.getByte(values + row);
    };
  }
}
