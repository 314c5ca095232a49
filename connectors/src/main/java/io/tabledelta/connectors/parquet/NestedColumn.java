package io.tabledelta.connectors.parquet;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.binary.NestedJson;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.memory.Allocator;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the values of a nested column together from its leaves, row after row, as JSON. */
final class NestedColumn implements AutoCloseable {
  private static final int VALUES_AT_ONCE = 256;
  private static final int FETCHED_AT_ONCE = 8 * VALUES_AT_ONCE;
  private static final String FAULT = "the parts of a nested value do not fit together";

  private final Node column;
  private final Cursor[] cursors;
  private final NestedJson json;
  private final Allocator allocator;
  private final Cells rows;

  /** Writes the next row. */
  private final Runnable writer;

  private final boolean isPlainList;

  NestedColumn(Node column, List<Chunk> leaves, Allocator allocator) {
    this.column = column;
    this.cursors =
        leaves.stream().map(chunk -> new Cursor(chunk, allocator)).toArray(Cursor[]::new);
    this.allocator = allocator;
    this.rows = new Cells(ColumnType.JSON, allocator);
    this.json = new NestedJson(rows);
    this.writer = field(column);
    this.isPlainList =
        !column.isRepeated()
            && column.isList()
            && column.item().isLeaf()
            && column.item().repetition() == 1;
  }

  /** The next rows, as the only column of a batch. */
  Batch next(int size) {
    rows.clear();
    while (rows.size() < size) {
      if (!isPlainList || !cursors[0].writeLists(json, size - rows.size())) {
        addNextRow();
      }
    }
    json.flush();
    return new StoredBatch(new Cells[] {rows}, size, allocator);
  }

  private void addNextRow() {
    writer.run();
    json.endValue();
    for (Cursor cursor : cursors) {
      MalformedException.require(cursor.repetition() == 0, FAULT);
    }
  }

  private Cursor cursor(Node node) {
    return cursors[node.firstLeaf() - column.firstLeaf()];
  }

  /** Passes over a field if it is NULL or empty, where each of its leaves has one entry. */
  private boolean skipAbsent(Node node) {
    boolean absent = cursor(node).definition() < node.definition();
    for (int leaf = node.firstLeaf(); absent && leaf < node.endLeaf(); leaf++) {
      cursors[leaf - column.firstLeaf()].skip();
    }
    return absent;
  }

  /** What writes a field's next value. The tree is walked only once, to make these writers. */
  private Runnable field(Node node) {
    Runnable value = value(node);
    if (node.isRepeated()) {
      return repeat(node, '[', ']', value);
    }
    return () -> {
      if (skipAbsent(node)) {
        json.nullValue();
      } else {
        value.run();
      }
    };
  }

  private Runnable repeat(Node node, char open, char close, Runnable element) {
    Cursor cursor = cursor(node);
    return () -> {
      json.open(open);
      if (!skipAbsent(node)) {
        do {
          element.run();
        } while (cursor.repetition() == node.repetition());
      }
      json.close(close);
    };
  }

  private Runnable value(Node node) {
    if (node.isLeaf()) {
      Cursor cursor = cursor(node);
      return () -> cursor.write(json, 1);
    }
    Node child = node.children().getFirst();
    if (node.isMap()) {
      return repeat(child, '{', '}', entry(child));
    }
    if (node.isList()) {
      Node item = node.item();
      return repeat(
          child,
          '[',
          ']',
          item.isLeaf() ? items(child, item) : item.isRepeated() ? value(item) : field(item));
    }
    return struct(node.children());
  }

  /** Writes as many of a list's plain items at once as it can. */
  private Runnable items(Node list, Node item) {
    Cursor cursor = cursor(item);
    return () -> {
      if (skipAbsent(item)) {
        json.nullValue();
      } else {
        cursor.write(json, cursor.countPresent(list.repetition()));
      }
    };
  }

  private Runnable entry(Node entries) {
    Runnable key = field(entries.children().getFirst());
    Runnable value = field(entries.children().getLast());
    return () -> {
      json.key(key);
      value.run();
    };
  }

  private Runnable struct(List<Node> members) {
    byte[][] names =
        members.stream().map(Node::name).map(NestedJson::spellName).toArray(byte[][]::new);
    Runnable[] values = members.stream().map(this::field).toArray(Runnable[]::new);
    return () -> {
      json.open('{');
      for (int i = 0; i < values.length; i++) {
        json.name(names[i]);
        values[i].run();
      }
      json.close('}');
    };
  }

  @Override
  public void close() {
    Arrays.stream(cursors).forEach(Cursor::close);
    rows.close();
  }

  /** A position among the entries of a leaf. */
  private static final class Cursor {
    private final Chunk chunk;
    private final Iterator<Page> pages;
    private final int present;
    private @Nullable Page page;
    private @Nullable DecodedPage decoded;
    private int entry;
    private int entries;

    /** Some of the page's values, from the one at {@code first} on. */
    private final Cells values;

    private int first;
    private int value;

    /** For some lists, after how many values each ends. */
    private final int[] ends = new int[VALUES_AT_ONCE];

    Cursor(Chunk chunk, Allocator allocator) {
      this.chunk = chunk;
      this.pages = chunk.pages().iterator();
      this.present = chunk.leaf().node().definition();
      this.values = new Cells(chunk.leaf().decoding().type(), allocator);
      turnPage();
    }

    private void turnPage() {
      if (page != null) {
        page.unload();
      }
      page = pages.hasNext() ? pages.next() : null;
      decoded = page == null ? null : page.decoded();
      entries = page == null ? 0 : page.header().count();
      entry = 0;
      first = 0;
      value = 0;
      values.clear();
    }

    private DecodedPage decoded() {
      if (decoded == null) {
        throw new MalformedException(FAULT);
      }
      return decoded;
    }

    int repetition() {
      return decoded == null ? 0 : decoded.repetition(entry);
    }

    int definition() {
      return decoded().definition(entry);
    }

    /** How many values, from this one on, are neighbours in one list and in one page. */
    int countPresent(int repetition) {
      DecodedPage levels = decoded();
      int last = Math.min(entries, entry + VALUES_AT_ONCE);
      int end = entry + 1;
      while (end < last
          && levels.repetition(end) == repetition
          && levels.definition(end) == present) {
        end++;
      }
      return end - entry;
    }

    void write(NestedJson json, int count) {
      MalformedException.require(definition() == present, FAULT);
      int from = fetch(count);
      json.values(values, from, from + count);
      value += count;
      pass(count);
    }

    /**
     * Where each row is a list of this leaf, writes up to so many at once. It stops before one that
     * is empty, has a NULL or may leave the page, and returns false if that is the first.
     */
    boolean writeLists(NestedJson json, int most) {
      int lists = findEnds(most);
      if (lists == 0) {
        return false;
      }
      int count = ends[lists - 1];
      json.lists(values, fetch(count), ends, lists);
      value += count;
      pass(count);
      return true;
    }

    private int findEnds(int most) {
      DecodedPage levels = decoded();
      int last = Math.min(entries - 1, entry + VALUES_AT_ONCE);
      int lists = 0;
      for (int at = entry; at < last && lists < most && levels.definition(at) == present; at++) {
        ends[lists] = at + 1 - entry;
        lists += 1 - levels.repetition(at + 1);
      }
      return lists;
    }

    /** Has the next so many values among {@link #values}, and returns where they start. */
    private int fetch(int count) {
      if (value + count - first > values.size()) {
        first = value;
        values.clear();
        int fetched = Math.min(FETCHED_AT_ONCE, decoded().readable() - first);
        decoded().read(first, Batch.EveryRow.ROWS, 0, fetched, values);
      }
      return value - first;
    }

    /** Passes an entry that stands for a NULL or an empty list. */
    void skip() {
      value += definition() == present ? 1 : 0;
      pass(1);
    }

    private void pass(int count) {
      entry += count;
      if (entry == entries) {
        turnPage();
      }
    }

    void close() {
      values.close();
      chunk.unload();
    }
  }
}
