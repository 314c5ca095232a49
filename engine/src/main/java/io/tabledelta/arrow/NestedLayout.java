package io.tabledelta.arrow;

import static io.tabledelta.arrow.ArrowArray.integer;
import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.NestedJson;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Reads lists, structs, maps and unions as JSON. */
final class NestedLayout implements Layout {
  private static final String OUTSIDE = "a nested value lies outside its column";

  private final Allocator allocator;
  private final Writer root;

  /** Writes the value in one row of an array. */
  private interface Writer {
    void write(int row, Output output);
  }

  /** What one call of {@link #read} writes to, with room to read a leaf of each type. */
  private record Output(NestedJson json, Map<ColumnType, Cells> leaves) {}

  NestedLayout(ArrowArray array, Allocator allocator) {
    this.allocator = allocator;
    this.root = writer(array);
  }

  @Override
  public void read(int offset, int[] rows, int from, int to, Cells into) {
    Output output = new Output(new NestedJson(into), new HashMap<>());
    for (int i = from; i < to; i++) {
      root.write(offset + rows[i], output);
      output.json.endValue();
    }
    output.json.flush();
    output.leaves.values().forEach(Cells::close);
  }

  private Writer writer(ArrowArray array) {
    ArrowType type = ArrowTypes.storage(array.field());
    boolean isEncoded =
        array.field().getDictionary() != null || type instanceof ArrowType.RunEndEncoded;
    if (isEncoded || !type.isComplex()) {
      return bounded(array, 0, leaf(array));
    }
    return switch (type) {
      case ArrowType.Union union -> bounded(array, 0, union(array, union));
      case ArrowType.Struct _ -> bounded(array, array.validity(), struct(array));
      default -> bounded(array, array.validity(), list(array, type));
    };
  }

  private static Writer bounded(ArrowArray array, long validity, Writer writer) {
    return (row, output) -> {
      require(row >= 0 && row < array.length(), OUTSIDE);
      if (ArrowArray.isNull(validity, row)) {
        output.json.nullValue();
      } else {
        writer.write(row, output);
      }
    };
  }

  private Writer leaf(ArrowArray array) {
    ArrowColumn column = new ArrowColumn(array, allocator);
    int[] firstRow = {0};
    return (row, output) -> {
      Cells cell = output.leaves.computeIfAbsent(column.type(), type -> new Cells(type, allocator));
      cell.clear();
      column.read(row, firstRow, 0, 1, cell);
      output.json.value(cell, 0);
    };
  }

  /** The writers of an array's children, each with its name. */
  private List<Writer> members(ArrowArray array) {
    return array.children().stream().map(this::member).toList();
  }

  private Writer member(ArrowArray array) {
    byte[] name = NestedJson.spellName(ArrowTypes.name(array.field()));
    Writer value = writer(array);
    return (row, output) -> {
      output.json.name(name);
      value.write(row, output);
    };
  }

  private Writer struct(ArrowArray array) {
    List<Writer> members = members(array);
    return (row, output) -> {
      output.json.open('{');
      for (Writer member : members) {
        member.write(row, output);
      }
      output.json.close('}');
    };
  }

  private Writer entry(ArrowArray entries) {
    require(entries.children().size() == 2, "a map has no keys and values");
    Writer key = writer(entries.children().getFirst());
    Writer value = writer(entries.children().getLast());
    return (row, output) -> {
      output.json.key(() -> key.write(row, output));
      value.write(row, output);
    };
  }

  private Writer list(ArrowArray array, ArrowType type) {
    boolean isMap = type instanceof ArrowType.Map;
    boolean isView = type instanceof ArrowType.ListView || type instanceof ArrowType.LargeListView;
    int width =
        type instanceof ArrowType.LargeList || type instanceof ArrowType.LargeListView ? 8 : 4;
    long size = type instanceof ArrowType.FixedSizeList fixed ? fixed.getListSize() : -1;
    long bytes = (long) width * array.length();
    long starts = size >= 0 ? 0 : isView ? array.address(1, bytes) : array.offsets(width);
    long sizes = isView ? array.address(2, bytes) : 0;
    ArrowArray child = array.children().getFirst();
    Writer element = isMap ? entry(child) : writer(child);
    return (row, output) -> {
      long start = size >= 0 ? row * size : integer(starts, width, row);
      long end =
          size >= 0
              ? start + size
              : isView ? start + integer(sizes, width, row) : integer(starts, width, row + 1L);
      require(start >= 0 && start <= end && end <= child.length(), OUTSIDE);
      output.json.open(isMap ? '{' : '[');
      for (int i = (int) start; i < end; i++) {
        element.write(i, output);
      }
      output.json.close(isMap ? '}' : ']');
    };
  }

  /** A union is an object with one member, so that equal spellings of two members differ. */
  private Writer union(ArrowArray array, ArrowType.Union union) {
    List<Writer> members = members(array);
    int[] ids = union.getTypeIds();
    List<Integer> tags =
        IntStream.range(0, members.size())
            .mapToObj(i -> ids != null && i < ids.length ? ids[i] : i)
            .toList();
    long types = array.address(0, array.length());
    boolean isDense = union.getMode() == UnionMode.Dense;
    long offsets = isDense ? array.address(1, 4L * array.length()) : 0;
    return (row, output) -> {
      int member = tags.indexOf((int) Memory.getByte(types + row));
      require(member >= 0, "a union's value is of none of its types");
      output.json.open('{');

      members.get(member).write(isDense ? Memory.getInt(offsets + 4L * row) : row, output);
      output.json.close('}');
    };
  }
}
