package io.tabledelta.connectors.arrow;

import static io.tabledelta.binary.MalformedException.require;

import io.tabledelta.arrow.ArrowArray;
import io.tabledelta.arrow.ArrowColumn;
import io.tabledelta.arrow.ArrowRows;
import io.tabledelta.arrow.ArrowSlice;
import io.tabledelta.arrow.ArrowTypes;
import io.tabledelta.binary.MalformedException;
import io.tabledelta.binary.Portable;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.Undecoded;
import io.tabledelta.connectors.arrow.Messages.Envelope;
import io.tabledelta.connectors.format.BinaryTable;
import io.tabledelta.connectors.format.BlockPool;
import io.tabledelta.connectors.format.BlockPool.Lease;
import io.tabledelta.connectors.format.KeptMetadata;
import io.tabledelta.connectors.format.MappedFile;
import io.tabledelta.connectors.format.Shared;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** An open file or stream. Its dictionaries are decoded at once, its batches when scanned. */
final class IpcReader implements BinaryTable.Reader {
  private final String name;
  private final MappedFile mapping;
  private final Run run;
  private final BlockPool pool;
  private final Messages messages;
  private final List<Field> fields;
  private final Schema schema;
  private final Map<Long, Field> dictionaryFields = new HashMap<>();
  private final List<Stored> batches = new ArrayList<>();

  /** A record batch, and the dictionaries as they stood when it came. */
  private record Stored(
      RecordBatch header, int rows, Envelope envelope, Map<Long, Cells> dictionaries) {}

  IpcReader(String name, MappedFile mapping, Run run) {
    this.name = name;
    this.mapping = mapping;
    this.run = run;
    this.pool = new BlockPool(run);
    try {
      this.messages = Messages.of(mapping.segment());
      this.fields = messages.fields();
      this.schema = ArrowTypes.schema(fields);
      findDictionaryFields(fields);
      take(messages.batches());
    } catch (TableDeltaException e) {
      throw e;
    } catch (RuntimeException _) {
      throw new MalformedException("its metadata cannot be parsed");
    }
  }

  private void findDictionaryFields(List<Field> among) {
    for (Field field : among) {
      if (field.getDictionary() != null) {
        FieldType values = new FieldType(true, field.getType(), null, field.getMetadata());
        dictionaryFields.put(
            field.getDictionary().getId(), new Field("", values, field.getChildren()));
      }
      findDictionaryFields(field.getChildren());
    }
  }

  private void take(List<Envelope> envelopes) {
    Map<Long, Cells> dictionaries = Map.of();
    for (Envelope envelope : envelopes) {
      if (envelope.message().headerType() == MessageHeader.DictionaryBatch) {
        dictionaries = withDictionary(envelope, dictionaries);
      } else {
        require(envelope.message().headerType() == MessageHeader.RecordBatch, "a batch is missing");
        RecordBatch header = (RecordBatch) envelope.message().header(new RecordBatch());
        batches.add(new Stored(header, Body.rows(header.length()), envelope, dictionaries));
      }
    }
  }

  private Map<Long, Cells> withDictionary(Envelope envelope, Map<Long, Cells> before) {
    DictionaryBatch header = (DictionaryBatch) envelope.message().header(new DictionaryBatch());
    Field field = Objects.requireNonNull(dictionaryFields.get(header.id()));
    ArrowArray values = new Body(header.data(), envelope, before, pool.lease()).next(field, true);
    Cells known = header.isDelta() ? before.get(header.id()) : null;
    Map<Long, Cells> after = new HashMap<>(before);
    after.put(header.id(), ArrowColumn.dictionary(values, known, run.allocator()));
    return after;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean isRewritable(int column) {
    return ArrowTypes.isRewritable(fields.get(column));
  }

  @Override
  public TableWriter rewriter(Path file, Schema written) {
    List<Field> columns = new ArrayList<>(ArrowRows.schema(written).getFields());
    for (int c = 0; c < fields.size(); c++) {
      columns.set(c, withMetadataOf(fields.get(c), columns.get(c)));
    }
    return new IpcWriter(
        file,
        new org.apache.arrow.vector.types.pojo.Schema(
            columns, KeptMetadata.of(messages.metadata())),
        messages.isStream());
  }

  private static Field withMetadataOf(Field old, Field written) {
    Map<String, String> metadata = new HashMap<>(old.getMetadata());
    // An extension type is defined on one type of storage.
    boolean isStoredAlike = old.getType().equals(written.getType());
    metadata
        .keySet()
        .removeIf(
            key ->
                key == null
                    || key.equals(Portable.NOTE_KEY)
                    || (!isStoredAlike && key.startsWith("ARROW:extension:")));
    metadata.putAll(written.getMetadata());
    return new Field(
        written.getName(), new FieldType(true, written.getType(), null, metadata), List.of());
  }

  @Override
  public List<Split> splits(int[] columns) {
    List<Split> splits = new ArrayList<>();
    for (Stored stored : batches) {
      Loaded loaded = new Loaded(stored, columns);
      ArrowSlice.divide(stored.rows, run, loaded::scan, splits);
    }
    return splits;
  }

  /** The wanted columns of a record batch. */
  private final class Loaded extends Shared {
    private final Stored stored;
    private final int[] columns;
    private final Lease memory = pool.lease();
    private @Nullable ArrowSlice whole;

    Loaded(Stored stored, int[] columns) {
      this.stored = stored;
      this.columns = columns;
    }

    @Override
    protected void load() {
      boolean[] isWanted = new boolean[fields.size()];
      for (int column : columns) {
        isWanted[column] = true;
      }
      Body body = new Body(stored.header, stored.envelope, stored.dictionaries, memory);
      List<ArrowArray> arrays = new ArrayList<>();
      for (int column = 0; column < isWanted.length; column++) {
        try {
          arrays.add(body.next(fields.get(column), isWanted[column]));
        } catch (MalformedException e) {
          throw e.in(name, schema.field(column).name());
        }
      }
      whole = ArrowSlice.of(name, schema, stored.rows, columns, arrays::get, run.allocator());
    }

    @Override
    protected void unload() {
      whole = null;
      memory.close();
    }

    void scan(int from, int to, Run scanning, Consumer<Batch> consumer) {
      hold();
      try {
        Objects.requireNonNull(whole)
            .scan(
                from,
                to,
                scanning,
                slice -> {
                  hold();
                  consumer.accept(new Held(slice, this, new AtomicBoolean()));
                });
      } finally {
        release();
      }
    }
  }

  private record Held(Batch slice, Shared buffers, AtomicBoolean closed) implements Batch {
    @Override
    public int size() {
      return slice.size();
    }

    @Override
    public void read(int[] columns, int[] rows, int from, int to, Cells[] into) {
      slice.read(columns, rows, from, to, into);
    }

    @Override
    public @Nullable Undecoded undecoded(int column) {
      return slice.undecoded(column);
    }

    @Override
    public void close() {
      if (!closed.getAndSet(true)) {
        buffers.release();
      }
    }
  }

  @Override
  public long estimatedRows() {
    return batches.stream().mapToLong(Stored::rows).sum();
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
