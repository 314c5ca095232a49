package io.tabledelta.connectors.jdbc.mariadb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.jdbc.sql.EncodedRows;
import io.tabledelta.memory.Memory;
import java.nio.ByteBuffer;

/** Encodes rows for LOAD DATA: tabs between cells, and a backslash before whatever is special. */
final class LoadDataWriter extends EncodedRows {
  LoadDataWriter(Iterable<Rows> rows) {
    super(rows);
  }

  @Override
  protected void encode(Rows rows, int row) {
    Cells[] columns = rows.columns();
    for (int c = 0; c < columns.length; c++) {
      Cells cells = columns[c];
      if (cells.isNull(row)) {
        room(2).put((byte) '\\').put((byte) 'N');
      } else if (cells.type().isWord() || cells.type().kind() == Kind.BINARY) {
        byte[] text = MariaDbTypes.spell(cells, row).getBytes(ISO_8859_1);
        room(text.length).put(text);
      } else {
        putEscaped(cells.address(row), cells.length(row));
      }
      room(1).put((byte) (c == columns.length - 1 ? '\n' : '\t'));
    }
  }

  private void putEscaped(long address, int length) {
    ByteBuffer to = room(Math.multiplyExact(length, 2));
    for (int i = 0; i < length; i++) {
      byte next = Memory.getByte(address + i);
      if (next == '\\' || next == '\t' || next == '\n') {
        to.put((byte) '\\');
      }
      to.put(next);
    }
  }
}
