package io.tabledelta.arrow;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Table;
import io.tabledelta.spi.TableReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Arrow batches in memory as a table. */
public final class ArrowTables {
  private static final String NAME = "the Arrow batches";

  private ArrowTables() {}

  /** As {@link #of(List)}. */
  public static Table of(VectorSchemaRoot... batches) {
    return of(List.of(batches));
  }

  /** A table that reads batches of one schema in place. They must not change during a run. */
  public static Table of(List<VectorSchemaRoot> batches) {
    return of(batches, new DictionaryProvider.MapDictionaryProvider());
  }

  /** As {@link #of(List)}, for batches with dictionary-encoded columns. */
  public static Table of(List<VectorSchemaRoot> batches, DictionaryProvider dictionaries) {
    if (batches.isEmpty()) {
      throw new TableDeltaException(
          "An Arrow table needs a batch, even an empty one, for its schema.");
    }
    Schema schema = schema(batches.getFirst().getSchema(), dictionaries);
    for (int i = 1; i < batches.size(); i++) {
      if (!schema(batches.get(i).getSchema(), dictionaries).equals(schema)) {
        throw new TableDeltaException(
            "Arrow batch " + (i + 1) + " has other columns than the first. Give all one schema.");
      }
    }
    return new InMemory(schema, List.copyOf(batches), dictionaries);
  }

  /** The columns that batches of this Arrow schema are read as. */
  public static Schema schema(
      org.apache.arrow.vector.types.pojo.Schema schema, DictionaryProvider dictionaries) {
    try {
      return ArrowTypes.schema(
          schema.getFields().stream().map(field -> asInMessage(field, dictionaries)).toList());
    } catch (MalformedException e) {
      throw e.in(NAME);
    }
  }

  /** Copies the wanted columns into batches that outlive {@code root}, which may then be reused. */
  public static void copy(
      VectorSchemaRoot root,
      DictionaryProvider dictionaries,
      int[] columns,
      Run run,
      Consumer<Batch> batches) {
    Schema schema = schema(root.getSchema(), dictionaries);
    int[] wanted = IntStream.of(columns).distinct().toArray();
    try (Allocator scratch = new Allocator()) {
      Rows rows = Rows.empty(schema, scratch);
      Cells[] into = IntStream.of(wanted).mapToObj(rows::column).toArray(Cells[]::new);
      Consumer<Batch> copier =
          slice -> {
            rows.clear();
            slice.read(wanted, into);
            batches.accept(new StoredBatch(rows.columns(), slice.size(), run.allocator()));
          };
      new Vectors(dictionaries, scratch)
          .slice(root, schema, wanted)
          .scan(0, root.getRowCount(), run, copier);
    }
  }

  /** In memory, a dictionary's field has the type of its indexes; in a message, of its values. */
  private static Field asInMessage(Field field, DictionaryProvider dictionaries) {
    DictionaryEncoding encoding = field.getDictionary();
    Field values = encoding == null ? field : dictionary(field, dictionaries).getField();
    Map<String, String> metadata = new HashMap<>(values.getMetadata());
    metadata.putAll(field.getMetadata());
    return new Field(
        field.getName(),
        new FieldType(true, values.getType(), encoding, metadata),
        values.getChildren().stream().map(child -> asInMessage(child, dictionaries)).toList());
  }

  private static FieldVector dictionary(Field field, DictionaryProvider dictionaries) {
    Dictionary dictionary = dictionaries.lookup(field.getDictionary().getId());
    if (dictionary == null) {
      throw new TableDeltaException(
          "Arrow column \"%s\" is dictionary-encoded. Pass its DictionaryProvider to ArrowTables.of."
              .formatted(field.getName()));
    }
    return dictionary.getVector();
  }

  /** Finds the buffers of vectors, and decodes each dictionary once. */
  private static final class Vectors {
    private final DictionaryProvider dictionaries;
    private final Allocator allocator;
    private final IdentityHashMap<FieldVector, Cells> decoded = new IdentityHashMap<>();

    Vectors(DictionaryProvider dictionaries, Allocator allocator) {
      this.dictionaries = dictionaries;
      this.allocator = allocator;
    }

    ArrowSlice slice(VectorSchemaRoot root, Schema schema, int[] wanted) {
      return ArrowSlice.of(
          NAME, schema, root.getRowCount(), wanted, c -> array(root.getVector(c)), allocator);
    }

    private ArrowArray array(FieldVector vector) {
      Field field = asInMessage(vector.getField(), dictionaries);
      return array(vector, field);
    }

    private ArrowArray array(FieldVector vector, Field field) {
      Cells values = null;
      if (field.getDictionary() != null) {
        FieldVector dictionary = dictionary(field, dictionaries);
        values = decoded.get(dictionary);
        if (values == null) {
          FieldType plain = new FieldType(true, field.getType(), null, field.getMetadata());
          ArrowArray array = array(dictionary, new Field("", plain, field.getChildren()));
          values = ArrowColumn.dictionary(array, null, allocator);
          decoded.put(dictionary, values);
        }
      }
      return new ArrowArray(
          field,
          vector.getValueCount(),
          vector.getNullCount() > 0,
          vector.getFieldBuffers().stream()
              .map(buffer -> Memory.segment(buffer.memoryAddress(), buffer.capacity()))
              .toList(),
          vector.getChildrenFromFields().stream().map(this::array).toList(),
          values);
    }
  }

  private record InMemory(
      Schema schema, List<VectorSchemaRoot> roots, DictionaryProvider dictionaries)
      implements Table {
    @Override
    public String name() {
      return NAME;
    }

    @Override
    public TableReader open(Run run) {
      return new TableReader() {
        @Override
        public Schema schema() {
          return schema;
        }

        @Override
        public List<Split> splits(int[] columns) {
          return divide(columns, run);
        }

        @Override
        public long estimatedRows() {
          return roots.stream().mapToLong(VectorSchemaRoot::getRowCount).sum();
        }
      };
    }

    private List<Split> divide(int[] columns, Run run) {
      Vectors vectors = new Vectors(dictionaries, run.allocator());
      List<Split> splits = new ArrayList<>();
      for (VectorSchemaRoot root : roots) {
        ArrowSlice whole = vectors.slice(root, schema, columns);
        ArrowSlice.divide(whole.size(), run, whole::scan, splits);
      }
      return splits;
    }
  }
}
