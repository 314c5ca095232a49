package io.tabledelta.spill;

import com.google.flatbuffers.FlatBufferBuilder;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.column.StoredColumn;
import io.tabledelta.memory.TempFiles;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageMetadataResult;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file in Arrow's IPC stream format, written once and then read in place. Cells keep
 * the form that they have in memory, as 64-bit integers or as bytes.
 *
 * <p>Only Arrow's messages are used. Its vectors would copy each batch again, and need a JVM flag
 * that a program might first miss on the day that its tables outgrow memory.
 */
final class IpcStream implements AutoCloseable {
  private final Schema schema;
  private final Supplier<FileChannel> opener;
  private final Run run;
  private @Nullable FileChannel file;
  private @Nullable Arena mapping;

  /** The file is opened for the first batch, if there is one. */
  IpcStream(Schema schema, Supplier<FileChannel> opener, Run run) {
    this.schema = schema;
    this.opener = opener;
    this.run = run;
  }

  void write(Cells[] columns) {
    try (StoredBatch batch = new StoredBatch(columns, columns[0].size(), run.allocator())) {
      WriteChannel out = new WriteChannel(file != null ? file : open());
      ByteBuffer header = header(batch, columns);
      MessageSerializer.writeMessageBuffer(out, header.remaining(), header);
      out.write(batch.bytes().asByteBuffer());
    } catch (IOException e) {
      throw TempFiles.failure(run.tempDirectory(), e);
    }
  }

  private FileChannel open() throws IOException {
    file = opener.get();
    List<Field> fields =
        schema.fields().stream()
            .map(
                field ->
                    Field.nullable(
                        field.name(),
                        field.type().isWord()
                            ? new ArrowType.Int(Long.SIZE, true)
                            : ArrowType.Binary.INSTANCE))
            .toList();
    MessageSerializer.serialize(
        new WriteChannel(file), new org.apache.arrow.vector.types.pojo.Schema(fields));
    return file;
  }

  private static ByteBuffer header(StoredBatch batch, Cells[] columns) {
    long body = batch.bytes().address();
    long size = batch.size();
    List<ArrowFieldNode> nodes = new ArrayList<>();
    List<ArrowBuffer> buffers = new ArrayList<>();
    for (int c = 0; c < columns.length; c++) {
      StoredColumn column = batch.column(c);
      boolean isWord = columns[c].type().isWord();
      boolean hasNulls = column.validity() != 0;
      nodes.add(new ArrowFieldNode(size, hasNulls ? countNulls(columns[c]) : 0));
      buffers.add(
          hasNulls
              ? new ArrowBuffer(column.validity() - body, Math.ceilDiv(size, Byte.SIZE))
              : new ArrowBuffer(column.values() - body, 0));
      buffers.add(new ArrowBuffer(column.values() - body, isWord ? 8 * size : 4 * (size + 1)));
      if (!isWord) {
        buffers.add(new ArrowBuffer(column.data() - body, column.dataSize()));
      }
    }
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, nodes.size());
    int nodeVector = FBSerializables.writeAllStructsToVector(builder, nodes);
    RecordBatch.startBuffersVector(builder, buffers.size());
    int bufferVector = FBSerializables.writeAllStructsToVector(builder, buffers);
    int header = RecordBatch.createRecordBatch(builder, size, nodeVector, bufferVector, 0, 0);
    return MessageSerializer.serializeMessage(
        builder, MessageHeader.RecordBatch, header, batch.bytes().byteSize(), IpcOption.DEFAULT);
  }

  private static int countNulls(Cells cells) {
    int nulls = 0;
    for (int row = 0; row < cells.size(); row++) {
      nulls += cells.isNull(row) ? 1 : 0;
    }
    return nulls;
  }

  /** Ends the stream, and gives its batches, which are valid until it is closed. */
  @SuppressWarnings("MustBeClosedChecker") // This owns the arena.
  List<StoredBatch> finish() {
    List<StoredBatch> batches = new ArrayList<>();
    if (file == null) {
      return batches;
    }
    try {
      ArrowStreamWriter.writeEndOfStream(new WriteChannel(file), IpcOption.DEFAULT);
      mapping = Arena.ofShared();
      long start = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), mapping).address();
      ReadChannel in = new ReadChannel(file.position(0));
      MessageSerializer.readMessage(in);
      for (MessageMetadataResult next; (next = MessageSerializer.readMessage(in)) != null; ) {
        RecordBatch header = (RecordBatch) next.getMessage().header(new RecordBatch());
        batches.add(batch(header, start + file.position()));
        file.position(file.position() + next.getMessageBodyLength());
      }
      return batches;
    } catch (IOException e) {
      throw TempFiles.failure(run.tempDirectory(), e);
    }
  }

  private StoredBatch batch(RecordBatch header, long body) {
    StoredColumn[] columns = new StoredColumn[schema.size()];
    for (int c = 0, buffer = 0; c < columns.length; c++) {
      long bits = body + header.buffers(buffer++).offset();
      long validity = header.nodes(c).nullCount() > 0 ? bits : 0;
      long values = body + header.buffers(buffer++).offset();
      columns[c] =
          schema.field(c).type().isWord()
              ? StoredColumn.ofWords(Long.BYTES, validity, values)
              : StoredColumn.ofBytes(
                  validity,
                  values,
                  body + header.buffers(buffer).offset(),
                  header.buffers(buffer++).length());
    }
    return new StoredBatch(columns, (int) header.length());
  }

  @Override
  public void close() {
    try (FileChannel _ = file;
        Arena _ = mapping) {
      file = null;
      mapping = null;
    } catch (IOException e) {
      throw TempFiles.failure(run.tempDirectory(), e);
    }
  }
}
