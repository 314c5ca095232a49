package io.tabledelta.arrow;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Conversion;
import io.tabledelta.binary.Decoding;
import io.tabledelta.binary.Utf8;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.column.StoredRows;
import io.tabledelta.column.Undecoded;
import io.tabledelta.memory.Allocator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Reads an Arrow array as cells, in place, and never outside its buffers. */
public final class ArrowColumn {
  private final ColumnType type;
  private final Layout layout;
  private final Conversion conversion;
  private final int length;
  private final @Nullable StoredColumn stored;
  private final @Nullable Object encoding;

  /** The array's field must have passed {@link ArrowTypes#schema}. */
  public ArrowColumn(ArrowArray array, Allocator allocator) {
    Field field = array.field();
    Decoding decoding = ArrowTypes.decoding(field);
    ArrowType storage = ArrowTypes.storage(field);
    this.type = decoding.type();
    this.length = array.length();
    DictionaryEncoding dictionary = field.getDictionary();
    if (dictionary != null) {
      ArrowType.Int indexes = dictionary.getIndexType();
      this.layout = FlatLayouts.of(array, indexes);
      this.conversion = lookUp(array.dictionary(), indexes);
    } else if (storage instanceof ArrowType.RunEndEncoded) {
      this.layout = runs(array, allocator);
      this.conversion = Conversion.NONE;
    } else if (storage.isComplex()) {
      this.layout = new NestedLayout(array, allocator);
      this.conversion = Conversion.NONE;
    } else {
      this.layout = FlatLayouts.of(array, storage);
      boolean hasTextViews = storage instanceof ArrowType.Utf8View;
      this.conversion =
          hasTextViews
              ? Conversion.eachCell(Utf8::check).then(decoding.conversion())
              : decoding.conversion();
    }
    this.stored = layout.stored();
    this.encoding =
        dictionary != null
            ? null
            : conversion.equals(Conversion.NONE)
                ? StoredRows.PLAIN
                : List.of(field.getType(), field.getMetadata());
  }

  /** Appends the whole of a dictionary's values to {@code known}, or to new cells. */
  public static Cells dictionary(ArrowArray values, @Nullable Cells known, Allocator allocator) {
    ArrowColumn column = new ArrowColumn(values, allocator);
    Cells cells = Objects.requireNonNullElseGet(known, () -> new Cells(column.type, allocator));
    column.read(0, IntStream.range(0, column.length).toArray(), 0, column.length, cells);
    return cells;
  }

  private Conversion lookUp(@Nullable Cells dictionary, ArrowType.Int indexes) {
    require(dictionary == null || dictionary.type().equals(type), "a dictionary has two types");
    int size = dictionary == null ? 0 : dictionary.size();
    long[] values = dictionary == null ? new long[0] : dictionary.words();
    int[] valueLengths = dictionary == null ? new int[0] : dictionary.lengths();
    long mask = indexes.getIsSigned() ? -1 : -1L >>> -indexes.getBitWidth();
    return (cells, first) -> {
      long[] words = cells.words();
      int[] lengths = cells.lengths();
      for (int row = first; row < cells.size(); row++) {
        if (lengths[row] != Cells.NULL) {
          long index = words[row] & mask;
          require(index >= 0 && index < size, "an index lies outside its dictionary");
          words[row] = values[(int) index];
          lengths[row] = valueLengths[(int) index];
        }
      }
    };
  }

  private static Layout runs(ArrowArray array, Allocator allocator) {
    ArrowArray ends = array.children().getFirst();
    int width = ArrowTypes.width(ArrowTypes.storage(ends.field()));
    long address = ends.address(1, (long) width * ends.length());
    ArrowColumn values = new ArrowColumn(array.children().getLast(), allocator);
    int runs = Math.min(ends.length(), values.length);
    return (offset, rows, from, to, into) -> {
      int[] found = new int[to - from];
      for (int i = from; i < to; i++) {
        int low = 0;
        for (int high = runs; low < high; ) {
          int middle = (low + high) >>> 1;
          if (ArrowArray.integer(address, width, middle) > offset + rows[i]) {
            high = middle;
          } else {
            low = middle + 1;
          }
        }
        require(low < runs, "a row lies after the last run");
        found[i - from] = low;
      }
      values.read(0, found, 0, found.length, into);
    };
  }

  ColumnType type() {
    return type;
  }

  /** The rows from {@code offset} on; null unless their buffers alone say what they hold. */
  @Nullable Undecoded undecoded(int offset) {

    return stored == null || encoding == null ? null : new StoredRows(stored, offset, encoding);
  }

  long touch(int row) {
    return stored == null ? 0 : stored.touch(row);
  }

  /** Appends the cells at {@code offset + rows[from..to)}. */
  void read(int offset, int[] rows, int from, int to, Cells into) {
    int first = into.size();
    layout.read(offset, rows, from, to, into);
    conversion.apply(into, first);
  }
}
