package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.NestedJson;
import io.tabledelta.binary.PackedCell;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.List;

/** Spells the {@linkplain NestedRows packed rows} of one nested column as JSON. */
final class NestedSpeller {
  static final String FAULT = "the parts of a nested value do not fit together";

  /** Writes a field's next value. The tree is walked only once, to make these. */
  private interface Writer {
    void write(Row row);
  }

  private final int firstLeaf;
  private final ColumnType[] types;
  private final Writer writer;
  private final String storage;

  NestedSpeller(Node column, List<Leaf> leaves) {
    this.firstLeaf = column.firstLeaf();
    this.types = leaves.stream().map(leaf -> leaf.decoding().type()).toArray(ColumnType[]::new);
    this.writer = field(column);
    this.storage = describe(column, new StringBuilder()).toString();
  }

  /** Equal for two columns only if equal packed rows are equal JSON. */
  String storage() {
    return storage;
  }

  private StringBuilder describe(Node node, StringBuilder text) {
    text.append(node.name().length()).append(' ').append(node.name());
    text.append(node.definition()).append(' ').append(node.repetition());
    text.append(node.isMap() ? "map(" : node.isList() ? "list(" : "(");
    node.children().forEach(child -> describe(child, text));
    return text.append(node.isLeaf() ? types[leafOf(node)] : "").append(')');
  }

  /** Replaces the packed rows from {@code first} on. */
  void spell(Cells cells, int first, Allocator allocator) {
    long[] addresses = Arrays.copyOfRange(cells.words(), first, cells.size());
    int[] lengths = Arrays.copyOfRange(cells.lengths(), first, cells.size());
    cells.truncate(first);
    Row row = new Row(cells, allocator);
    for (int i = 0; i < lengths.length; i++) {
      if (lengths[i] == Cells.NULL) {
        row.json.nullValue();
      } else {
        row.start(addresses[i], lengths[i]);
        writer.write(row);
        require(Arrays.equals(row.entries, row.ends), FAULT);
      }
      row.json.endValue();
    }
    row.json.flush();
  }

  private int leafOf(Node node) {
    return node.firstLeaf() - firstLeaf;
  }

  private Writer field(Node node) {
    Writer value = value(node);
    if (node.isRepeated()) {
      return repeat(node, '[', ']', value);
    }
    if (node.isLeaf()) {
      return value;
    }
    return row -> {
      if (row.skipAbsent(node)) {
        row.json.nullValue();
      } else {
        value.write(row);
      }
    };
  }

  private Writer repeat(Node node, char open, char close, Writer element) {
    int leaf = leafOf(node);
    return row -> {
      row.json.open(open);
      if (!row.skipAbsent(node)) {
        do {
          element.write(row);
        } while (row.repetition(leaf) == node.repetition());
      }
      row.json.close(close);
    };
  }

  private Writer value(Node node) {
    if (node.isLeaf()) {
      int leaf = leafOf(node);
      return row -> row.writeValue(leaf);
    }
    Node child = node.children().getFirst();
    if (node.isMap()) {
      return repeat(child, '{', '}', entry(child));
    }
    if (node.isList()) {
      Node item = node.item();
      return repeat(child, '[', ']', item.isRepeated() ? value(item) : field(item));
    }
    return struct(node.children());
  }

  private Writer entry(Node entries) {
    Writer key = field(entries.children().getFirst());
    Writer value = field(entries.children().getLast());
    return row -> {
      row.json.key(() -> key.write(row));
      value.write(row);
    };
  }

  private Writer struct(List<Node> members) {
    byte[][] names =
        members.stream().map(Node::name).map(NestedJson::spellName).toArray(byte[][]::new);
    Writer[] values = members.stream().map(this::field).toArray(Writer[]::new);
    return row -> {
      row.json.open('{');
      for (int i = 0; i < values.length; i++) {
        row.json.name(names[i]);
        values[i].write(row);
      }
      row.json.close('}');
    };
  }

  /** For each leaf, a position among the entries of one packed row. */
  private final class Row {
    final NestedJson json;
    final long[] entries = new long[types.length];
    final long[] ends = new long[types.length];
    private final Cells[] values = new Cells[types.length];

    Row(Cells into, Allocator allocator) {
      this.json = new NestedJson(into);
      for (int leaf = 0; leaf < values.length; leaf++) {
        values[leaf] = new Cells(types[leaf], allocator);
        values[leaf].addNull();
      }
    }

    void start(long address, int length) {
      long entry = address;
      for (int leaf = 0; leaf < entries.length - 1; leaf++) {
        entries[leaf] = entry;
        do {
          entry = next(entry);
        } while (Memory.getByte(entry) != 0);
        ends[leaf] = entry;
      }
      entries[entries.length - 1] = entry;
      ends[entries.length - 1] = address + length;
    }

    private static boolean isNull(long entry) {
      return Memory.getByte(entry + 1) == PackedCell.NULL;
    }

    private static long next(long entry) {
      return isNull(entry) ? entry + LeafPacker.NULL_ENTRY : PackedCell.end(entry + 1);
    }

    private long current(int leaf) {
      require(entries[leaf] < ends[leaf], FAULT);
      return entries[leaf];
    }

    int repetition(int leaf) {
      return entries[leaf] < ends[leaf] ? Memory.getByte(entries[leaf]) : 0;
    }

    /** Passes over a field if it is NULL or empty, where each of its leaves has one entry. */
    boolean skipAbsent(Node node) {
      long entry = current(leafOf(node));
      boolean absent = isNull(entry) && Memory.getByte(entry + 2) < node.definition();
      for (int leaf = leafOf(node); absent && leaf < node.endLeaf() - firstLeaf; leaf++) {
        entries[leaf] = next(current(leaf));
      }
      return absent;
    }

    void writeValue(int leaf) {
      long entry = current(leaf);
      PackedCell.read(entry + 1, types[leaf].isWord(), values[leaf], 0);
      json.value(values[leaf], 0);
      entries[leaf] = next(entry);
    }
  }
}
