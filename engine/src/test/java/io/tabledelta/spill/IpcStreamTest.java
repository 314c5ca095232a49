package io.tabledelta.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.column.StoredBatch;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IpcStreamTest {
  private static final Schema SCHEMA =
      Schema.of(new Field("number", ColumnType.BIGINT), new Field("text", ColumnType.TEXT));
  private static final List<String> CELLS =
      Arrays.asList("7", "seven", null, "", "-1", null, "8", "é");

  @Test
  void givesItsRowsBackAndIsAStreamThatArrowReads(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("partition");
    try (Run run = Run.withDefaults();
        FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        IpcStream stream = new IpcStream(SCHEMA, () -> channel, run)) {
      Rows rows = Rows.empty(SCHEMA, run.allocator());
      rows.column(0).addWord(7);
      rows.column(0).addNull();
      rows.column(0).addWord(-1);
      rows.column(1).addString("seven");
      rows.column(1).addString("");
      rows.column(1).addNull();
      stream.write(rows.columns());
      rows.clear();
      rows.column(0).addWord(8);
      rows.column(1).addString("é");
      stream.write(rows.columns());

      List<String> cells = new ArrayList<>();
      for (StoredBatch batch : stream.finish()) {
        rows.clear();
        batch.read(SCHEMA.allColumns(), rows.columns());
        for (int row = 0; row < rows.size(); row++) {
          cells.add(Values.text(rows.column(0), row));
          cells.add(Values.text(rows.column(1), row));
        }
      }
      assertThat(cells).isEqualTo(CELLS);
    }
    assertThat(readWithArrow(file)).isEqualTo(CELLS);
  }

  private static List<String> readWithArrow(Path file) throws IOException {
    List<String> cells = new ArrayList<>();
    try (RootAllocator allocator = new RootAllocator();
        ArrowStreamReader reader = new ArrowStreamReader(Files.newInputStream(file), allocator)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot root = reader.getVectorSchemaRoot();
        ValueVectorUtility.validateFull(root);
        for (int row = 0; row < root.getRowCount(); row++) {
          Object number = root.getVector("number").getObject(row);
          byte[] text = (byte[]) root.getVector("text").getObject(row);
          cells.add(number == null ? null : number.toString());
          cells.add(text == null ? null : new String(text, UTF_8));
        }
      }
    }
    return cells;
  }
}
