package io.tabledelta.arrow;

import static io.tabledelta.arrow.ArrowArray.integer;
import static io.tabledelta.arrow.ArrowArray.isNull;
import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Utf8;
import io.tabledelta.column.Cells;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.memory.Memory;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** The layouts of types that have no children. */
final class FlatLayouts {
  private static final String OUTSIDE = "a value lies outside its buffer";
  private static final int VIEW_BYTES = 16;
  private static final int INLINE_BYTES = 12;

  private FlatLayouts() {}

  /** Adds a cell that is not NULL. */
  private interface Adder {
    void add(int row, Cells into);
  }

  static Layout of(ArrowArray array, ArrowType type) {
    return switch (type.getTypeID()) {
      case Null -> FlatLayouts::readNulls;
      case Bool ->
          new Plain(
              StoredColumn.ofBits(array.validity(), array.address(1, (array.length() + 7L) / 8)));
      case Utf8, Binary -> strings(array, Integer.BYTES, type instanceof ArrowType.Utf8);
      case LargeUtf8, LargeBinary ->
          strings(array, Long.BYTES, type instanceof ArrowType.LargeUtf8);
      case Utf8View, BinaryView -> views(array);
      default -> fixed(array, ArrowTypes.width(type), type instanceof ArrowType.FixedSizeBinary);
    };
  }

  private static void readNulls(int offset, int[] rows, int from, int to, Cells into) {
    for (int i = from; i < to; i++) {
      into.addNull();
    }
  }

  private static Layout byRow(ArrowArray array, Adder adder) {
    long validity = array.validity();
    return (offset, rows, from, to, into) -> {
      for (int i = from; i < to; i++) {
        if (isNull(validity, offset + rows[i])) {
          into.addNull();
        } else {
          adder.add(offset + rows[i], into);
        }
      }
    };
  }

  private static Layout fixed(ArrowArray array, int width, boolean isBinary) {
    long values = array.address(1, (long) width * array.length());
    if (isBinary || width > Long.BYTES) {
      return new Plain(StoredColumn.ofFixedBytes(width, array.validity(), values));
    }
    if (width < Integer.BYTES) {
      return byRow(array, (row, into) -> into.addWord(integer(values, width, row)));
    }
    return new Plain(StoredColumn.ofWords(width, array.validity(), values));
  }

  private record Plain(StoredColumn stored) implements Layout {
    @Override
    public void read(int offset, int[] rows, int from, int to, Cells into) {
      stored.read(offset, rows, from, to, into);
    }
  }

  private static Layout views(ArrowArray array) {
    long views = array.address(1, (long) VIEW_BYTES * array.length());
    return byRow(
        array,
        (row, into) -> {
          long view = views + (long) VIEW_BYTES * row;
          int length = Memory.getInt(view);
          require(length >= 0 && length <= Cells.MAX_LENGTH, OUTSIDE);
          if (length <= INLINE_BYTES) {
            into.addView(view + 4, length);
          } else {
            int buffer = Memory.getInt(view + 8) + 2;
            long start = Memory.getInt(view + 12);
            require(buffer >= 2 && start >= 0, OUTSIDE);
            into.addView(array.address(buffer, start + length) + start, length);
          }
        });
  }

  private static Layout strings(ArrowArray array, int width, boolean isText) {
    long offsets = array.offsets(width);
    long data = array.address(2, 0);
    long size = array.buffers().get(2).byteSize();
    Layout unchecked =
        width == Integer.BYTES
            ? new Plain(StoredColumn.ofBytes(array.validity(), offsets, data, size))
            : byRow(
                array,
                (row, into) -> {
                  long start = integer(offsets, width, row);
                  long length = integer(offsets, width, row + 1L) - start;
                  require(length >= 0 && length <= Cells.MAX_LENGTH, OUTSIDE);
                  into.addView(data + start, (int) length);
                });
    return new Strings(unchecked, data, size, isText);
  }

  /** Values that lie end to end, between offsets. Each is checked when it is read. */
  private record Strings(Layout unchecked, long data, long size, boolean isText) implements Layout {
    @Override
    public void read(int offset, int[] rows, int from, int to, Cells into) {
      int first = into.size();
      unchecked.read(offset, rows, from, to, into);
      require(lieInside(into, first), OUTSIDE);
      if (isText && !into.isOpaque()) {
        Utf8.checkFrom(into, first);
      }
    }

    @Override
    public @Nullable StoredColumn stored() {
      return unchecked.stored();
    }

    private boolean lieInside(Cells cells, int first) {
      long[] words = cells.words();
      int[] lengths = cells.lengths();
      long faults = 0;
      for (int row = first; row < cells.size(); row++) {
        long start = words[row] - data;
        int length = lengths[row];
        faults |=
            words[row] == 0 && length == Cells.NULL
                ? 0
                : start | length | (Cells.MAX_LENGTH - length) | (size - start - length);
      }
      return faults >= 0;
    }
  }
}
