package io.tabledelta.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.format.TableWriter;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import io.tabledelta.value.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Writes UTF-8 CSV that reads back as the same cells: NULL is empty, and the empty text is "". */
final class CsvWriter implements TableWriter {
  private final Path file;
  private final byte delimiter;
  private final OutputStream out;

  CsvWriter(Path file, Schema schema, char delimiter, Run run) {
    this.file = file;
    this.delimiter = (byte) delimiter;
    try (Cells names = new Cells(ColumnType.TEXT, run.allocator())) {
      schema.names().forEach(names::addString);
      Encoder header = new Encoder();
      for (int column = 0; column < schema.size(); column++) {
        header.add(names, column, column == schema.size() - 1);
      }
      this.out = Files.newOutputStream(file);
      header.write();
    } catch (IOException e) {
      throw TableDeltaException.writing(file, e);
    }
  }

  @Override
  public Runnable prepare(Rows rows) {
    Encoder encoder = new Encoder();
    Cells[] columns = rows.columns();
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < columns.length; column++) {
        encoder.add(columns[column], row, column == columns.length - 1);
      }
    }
    return encoder::write;
  }

  @Override
  public void finish() {
    close();
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw TableDeltaException.writing(file, e);
    }
  }

  private final class Encoder {
    private final long delimiters = Words.ONES * delimiter;
    private byte[] bytes = new byte[1 << 12];
    private int size;

    void add(Cells cells, int row, boolean last) {
      if (cells.isNull(row)) {
        makeRoom(0);
      } else if (cells.type().isWord() || cells.type().kind() == Kind.BINARY) {
        byte[] text = Objects.requireNonNull(Values.text(cells, row)).getBytes(UTF_8);
        makeRoom(text.length);
        System.arraycopy(text, 0, bytes, size, text.length);
        size += text.length;
      } else {
        addText(cells.address(row), cells.length(row));
      }
      bytes[size++] = last ? (byte) '\n' : delimiter;
    }

    private void addText(long address, int length) {
      if (!needsQuotes(address, length)) {
        makeRoom(length);
        Memory.copy(address, bytes, size, length);
        size += length;
        return;
      }
      makeRoom(2L * length + 2);
      bytes[size++] = '"';
      for (int i = 0; i < length; i++) {
        byte character = Memory.getByte(address + i);
        bytes[size++] = character;
        if (character == '"') {
          bytes[size++] = character;
        }
      }
      bytes[size++] = '"';
    }

    /** Spaces at either end are quoted too, so that no reader takes them for padding. */
    private boolean needsQuotes(long address, int length) {
      long end = address + length;
      return length == 0
          || (Memory.getByte(address) & 0xFF) <= ' '
          || Memory.getByte(end - 1) == ' '
          || Words.findFieldEnd(delimiters, address, end) < end
          || Words.find(Words.QUOTES, address, end) < end;
    }

    private void makeRoom(long length) {
      if (size + length + 1 > bytes.length) {
        long wanted =
            Math.max(size + length + 1, Math.min(2L * bytes.length, Integer.MAX_VALUE - 8));
        bytes = Arrays.copyOf(bytes, Math.toIntExact(wanted));
      }
    }

    void write() {
      try {
        out.write(bytes, 0, size);
      } catch (IOException e) {
        throw TableDeltaException.writing(file, e);
      }
    }
  }
}
