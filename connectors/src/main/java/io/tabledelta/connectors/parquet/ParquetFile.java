package io.tabledelta.connectors.parquet;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.binary.Bytes;
import io.tabledelta.binary.Decoding;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.binary.Portable;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.BlockPool;
import io.tabledelta.connectors.format.KeptMetadata;
import io.tabledelta.connectors.format.MappedFile;
import io.tabledelta.connectors.format.RemoteFile.Range;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.connectors.parquet.Spec.Column;
import io.tabledelta.connectors.parquet.Spec.ColumnData;
import io.tabledelta.connectors.parquet.Spec.Entry;
import io.tabledelta.connectors.parquet.Spec.File;
import io.tabledelta.connectors.parquet.Spec.Group;
import io.tabledelta.connectors.parquet.Spec.Physical;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** An open Parquet file: its footer, and what that says of the columns. */
final class ParquetFile implements ParquetFiles.Reader {
  private static final int TRAILER_BYTES = 8;

  /** The end of a remote file that is fetched first, in the hope that it has all the footer. */
  private static final int TAIL_BYTES = 32 << 10;

  /** Old writers left a dictionary's header out of the size of its chunk. */
  private static final int UNCOUNTED_BYTES = 100;

  private final String name;
  private final MappedFile mapping;
  private final Run run;
  private final BlockPool pool;
  private final long dataBytes;
  private final long rows;
  private final List<Struct> groups;
  private final Map<String, String> metadata = new HashMap<>();
  private final List<Node> columns;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Map<Integer, NestedSpeller> spellers = new HashMap<>();
  private final Schema schema;

  /** Read only once a column needs it. */
  private @Nullable ArrowSchema arrowSchema;

  ParquetFile(String name, MappedFile mapping, Run run) {
    this.name = name;
    this.mapping = mapping;
    this.run = run;
    this.pool = new BlockPool(run);
    mapping.fetch(List.of(new Range(mapping.size() - TAIL_BYTES, mapping.size())));
    int footerBytes = footerBytes();
    this.dataBytes = mapping.size() - TRAILER_BYTES - footerBytes;
    require(footerBytes > 0 && dataBytes >= Integer.BYTES, "its footer has an impossible size");
    mapping.fetch(List.of(new Range(dataBytes, mapping.size() - TAIL_BYTES)));
    Struct footer = Struct.read(new Bytes(mapping.address() + dataBytes, footerBytes));
    if (footer.has(File.ENCRYPTION)) {
      throw encrypted();
    }
    this.rows = footer.size(File.ROWS);
    this.groups = footer.structs(File.ROW_GROUPS);
    long left = rows;
    for (Struct group : groups) {
      left -= group.size(Group.ROWS);
      require(left >= 0, "its row groups have too many rows");
    }
    require(left == 0, "its row groups have too few rows");
    for (Struct entry : footer.structs(File.METADATA)) {
      metadata.put(entry.text(Entry.KEY), entry.text(Entry.VALUE));
    }
    this.columns = Node.columns(footer.structs(File.SCHEMA));
    require(!columns.isEmpty(), "it has no columns");
    require(columns.size() <= Schema.MAX_COLUMNS, "it has over 32,768 columns");
    List<Field> fields = new ArrayList<>();
    for (Node column : columns) {
      addLeaves(column);
      ColumnType type = column.isFlat() ? leaves.getLast().decoding().type() : ColumnType.JSON;
      fields.add(new Field(column.name(), type));
    }
    this.schema = new Schema(fields);
  }

  private int footerBytes() {
    long end = mapping.address() + mapping.size();
    int magic = mapping.size() > TRAILER_BYTES ? Memory.getInt(end - Integer.BYTES) : 0;
    if (magic == Spec.ENCRYPTED_MAGIC) {
      throw encrypted();
    }
    if (magic != Spec.MAGIC) {
      throw new TableDeltaException(
          "Cannot read "
              + name
              + ": it does not end as a Parquet file does."
              + " If it was cut off, copy it again; if it has another format, rename it.");
    }
    return Memory.getInt(end - TRAILER_BYTES);
  }

  private TableDeltaException encrypted() {
    return new TableDeltaException(
        "Cannot read " + name + ": it is encrypted. Export it without encryption.");
  }

  private void addLeaves(Node column) {
    List<Node> nodes = new ArrayList<>();
    column.addLeavesTo(nodes);
    for (Node node : nodes) {
      Decoding decoding = ParquetTypes.decoding(node);
      if (node.physical() == Physical.INT96) {
        decoding =
            ParquetTypes.int96(int96Type(new Leaf(node, column.isFlat(), decoding)), place(column));
      } else if (column.isFlat() && !metadata.isEmpty()) {
        decoding = Portable.PARQUET.restore(decoding, metadata.get(noteKey(column.name())));
      }
      Leaf leaf = new Leaf(node, column.isFlat(), decoding);
      leaves.add(metadata.isEmpty() ? leaf : asWriterMeant(column, leaf));
    }
  }

  private Leaf asWriterMeant(Node column, Leaf leaf) {
    String encoded = metadata.get(ArrowSchema.KEY);
    if (encoded == null || leaf.decoding().type().kind() != Kind.INTEGER) {
      return LegacyCalendar.rebase(leaf, metadata, place(column));
    }
    if (arrowSchema == null) {
      arrowSchema = new ArrowSchema(encoded);
    }
    return arrowSchema.restore(column, leaf);
  }

  private String place(Node column) {
    return "column \"".concat(column.name()).concat("\" of ").concat(name);
  }

  static String noteKey(String column) {
    return Portable.NOTE_KEY.concat(".").concat(column);
  }

  /**
   * An INT96 holds more than a word can. Spark writes instants in microseconds; for any other
   * writer, only the values tell whether the nanoseconds or the distant years must be kept.
   */
  private ColumnType int96Type(Leaf leaf) {
    if (metadata.containsKey("org.apache.spark.sql.parquet.row.metadata")) {
      return ColumnType.instant(6);
    }
    AtomicBoolean hasNanos = new AtomicBoolean();
    run.workers()
        .forEach(
            groups.size(),
            () ->
                group -> {
                  if (!hasNanos.get() && hasNanos(leaf, groups.get(group))) {
                    hasNanos.set(true);
                  }
                });
    return ColumnType.timestamp(hasNanos.get() ? 9 : 6);
  }

  private boolean hasNanos(Leaf leaf, Struct group) {
    Cells cell = new Cells(ColumnType.BINARY, run.allocator());
    int[] first = {0};
    boolean found = false;
    fetch(group, List.of(leaf.node()));
    Chunk chunk = chunk(group, leaf);
    for (Page page : chunk.pages()) {
      for (int i = 0; i < page.decoded().readable() && !found; i++) {
        cell.clear();
        page.decoded().read(i, first, 0, 1, cell);
        found = !cell.isNull(0) && Memory.getLong(cell.address(0)) % 1000 != 0;
      }
      page.unload();
    }
    chunk.unload();
    return found;
  }

  int batchRows() {
    return run.batchRows();
  }

  Node column(int column) {
    return columns.get(column);
  }

  /** Makes a row group's chunks of these fields readable. */
  void fetch(Struct group, List<Node> fields) {
    if (!mapping.isRemote()) {
      return;
    }
    List<Range> ranges = new ArrayList<>();
    try {
      for (Node field : fields) {
        for (int leaf = field.firstLeaf(); leaf < field.endLeaf(); leaf++) {
          Struct chunk = group.item(Group.COLUMNS, leaf).struct(Column.METADATA);
          long start = Chunk.start(chunk);
          ranges.add(new Range(start, start + chunk.size(ColumnData.BYTES) + UNCOUNTED_BYTES));
        }
      }
    } catch (MalformedException e) {
      throw e.in(name);
    }
    mapping.fetch(ranges);
  }

  @Override
  public List<StoredField> storedFields() {
    return columns.stream().map(StoredField::of).toList();
  }

  Chunk chunk(Struct group, int leaf) {
    return chunk(group, leaves.get(leaf));
  }

  /** Of a nested column. */
  synchronized NestedSpeller speller(int column) {
    Node node = columns.get(column);
    return spellers.computeIfAbsent(
        column, _ -> new NestedSpeller(node, leaves.subList(node.firstLeaf(), node.endLeaf())));
  }

  private Chunk chunk(Struct group, Leaf leaf) {
    Struct column = group.item(Group.COLUMNS, leaf.node().firstLeaf());
    return new Chunk(
        leaf, column, group.size(Group.ROWS), new Bytes(mapping.address(), dataBytes), pool);
  }

  TableDeltaException faultIn(int column, MalformedException fault) {
    mapping.verifyUnchanged();
    return fault.in(name, schema.field(column).name());
  }

  @Override
  public boolean isRewritable(int column) {
    Node node = columns.get(column);
    boolean isSpan =
        schema.field(column).type().equals(ColumnType.OTHER)
            && !leaves.get(node.firstLeaf()).isText();
    return node.isFlat() && !isSpan;
  }

  @Override
  public TableWriter rewriter(Path file, Schema written) {
    return new ParquetWriter(file, written, new int[0], KeptMetadata.of(metadata), run.allocator());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<Split> splits(int[] wanted) {
    int[] distinct = Arrays.stream(wanted).distinct().toArray();
    List<Split> splits = new ArrayList<>();
    for (Struct group : groups) {
      new RowGroup(this, group, distinct, run).addSplitsTo(splits);
    }
    return splits;
  }

  @Override
  public long estimatedRows() {
    return rows;
  }

  @Override
  public void verifyUnchanged() {
    mapping.verifyUnchanged();
  }

  @Override
  public void close() {
    pool.close();
    mapping.close();
  }
}
