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
      case Bool -> {
        long bits = array.address(1, (array.length() + 7L) / 8);
        yield byRow(array, (row, into) -> into.addWord(ArrowArray.bit(bits, row) ? 1 : 0));
      }
      case Utf8, Binary -> new Strings(array, Integer.BYTES, type instanceof ArrowType.Utf8);
      case LargeUtf8, LargeBinary ->
          new Strings(array, Long.BYTES, type instanceof ArrowType.LargeUtf8);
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

  /** Values that lie end to end, between offsets of {@code width} bytes. */
  private static final class Strings implements Layout {
    private final ArrowArray array;
    private final int width;
    private final boolean isText;
    private final long offsets;
    private final long data;
    private final Layout reader;

    Strings(ArrowArray array, int width, boolean isText) {
      this.array = array;
      this.width = width;
      this.isText = isText;
      this.offsets = array.offsets(width);
      this.data = array.address(2, 0);
      this.reader =
          width == Integer.BYTES
              ? new Plain(
                  StoredColumn.ofBytes(
                      array.validity(), offsets, data, array.buffers().get(2).byteSize()))
              : byRow(array, (row, into) -> into.addView(data + start(row), length(row)));
    }

    private long start(int row) {
      return width == Integer.BYTES
          ? Memory.getInt(offsets + 4L * row)
          : Memory.getLong(offsets + 8L * row);
    }

    private int length(int row) {
      return (int) (start(row + 1) - start(row));
    }

    @Override
    public void read(int offset, int[] rows, int from, int to, Cells into) {
      int first = into.size();
      reader.read(offset, rows, from, to, into);
      require(lieInside(into, first), OUTSIDE);
    }

    @Override
    public @Nullable StoredColumn stored() {
      return reader.stored();
    }

    /** The offsets were checked, but in a mapped file they may have been overwritten since. */
    private boolean lieInside(Cells cells, int first) {
      long size = array.buffers().get(2).byteSize();
      long[] words = cells.words();
      int[] lengths = cells.lengths();
      long faults = 0;
      for (int row = first; row < cells.size(); row++) {
        long start = words[row] - data;
        faults |=
            lengths[row] == Cells.NULL ? 0 : start | lengths[row] | (size - start - lengths[row]);
      }
      return faults >= 0;
    }

    @Override
    public void check(int offset, int count) {
      if (count == 0) {
        return;
      }
      long first = start(offset);
      long end = start(offset + count);
      require(
          first >= 0 && end <= array.buffers().get(2).byteSize() && ascend(offset, count), OUTSIDE);
      if (isText
          && !(Utf8.isValid(data + first, end - first) && startAtCharacters(offset, count, end))) {
        // The bytes under a NULL may be anything.
        long validity = array.validity();
        for (int row = offset; row < offset + count; row++) {
          Utf8.check(data + start(row), isNull(validity, row) ? 0 : length(row));
        }
      }
    }

    /** Whether every length is one that a cell can have. */
    private boolean ascend(int offset, int count) {
      long faults = 0;
      long end = start(offset);
      for (int row = offset + 1; row <= offset + count; row++) {
        long next = start(row);
        faults |= next | (next - end) | (Cells.MAX_LENGTH - (next - end));
        end = next;
      }
      return faults >= 0;
    }

    private boolean startAtCharacters(int offset, int count, long end) {
      for (int row = offset; row < offset + count && start(row) < end; row++) {
        if (Utf8.isContinuation(Memory.getByte(data + start(row)))) {
          return false;
        }
      }
      return true;
    }
  }
}
