package io.tabledelta.connectors.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.MappedFile;
import io.tabledelta.connectors.format.Spool;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a sheet that are not blank, as text in a temporary file. Each is some ints (its
 * number, its width, 0, and where each cell's bytes end) and then those bytes.
 *
 * @param uncalculated for each row that has a formula with no result, the row in the high half and
 *     the first such column in the low half
 * @param decimalMark that of the cells which are numbers, if any has a fraction
 */
record Grid(
    MappedFile file, LongBuffer starts, LongBuffer uncalculated, @Nullable Character decimalMark)
    implements AutoCloseable {
  private static final int BOUNDS = 2 * Integer.BYTES;

  /** Copies rows, and throws {@code excess} once they take more than {@code limit} bytes. */
  static Grid of(
      Iterator<Row> rows, CellTexts texts, long limit, Supplier<RuntimeException> excess, Run run)
      throws IOException {
    LongStream.Builder starts = LongStream.builder();
    LongStream.Builder uncalculated = LongStream.builder();
    long size = 0;
    long count = 0;
    try (Spool spool = new Spool(run)) {
      for (int number = 0; rows.hasNext(); ) {
        Row row = rows.next();
        number = Math.max(number + 1, row.getRowNum());
        byte[] record = encode(number, row, texts);
        if (record.length > 0) {
          long position = count++ << Integer.SIZE;
          for (Cell cell : row) {
            if (cell != null && texts.isUncalculated(cell)) {
              uncalculated.add(position | cell.getColumnIndex());
              break;
            }
          }
          starts.add(size);
          spool.write(record);
          size += record.length;
        }
        if (size > limit) {
          throw excess.get();
        }
      }
      texts.requireSavedFormulas();
      return new Grid(
          spool.map(),
          LongBuffer.wrap(starts.build().toArray()),
          LongBuffer.wrap(uncalculated.build().toArray()),
          texts.decimalMark());
    }
  }

  /** A row's record; empty for a blank row. */
  private static byte[] encode(int number, Row row, CellTexts texts) {
    byte[][] cells = new byte[row.getCellCount()][];
    int width = 0;
    int length = 0;
    boolean blank = true;
    for (int column = 0; column < cells.length; column++) {
      Cell cell = row.getCell(column);
      String text = cell == null ? "" : texts.of(cell);
      cells[column] = text.getBytes(UTF_8);
      length = Math.addExact(length, cells[column].length);
      width = text.isEmpty() ? width : column + 1;
      blank &= text.isBlank();
    }
    if (blank) {
      return new byte[0];
    }
    ByteBuffer record =
        ByteBuffer.allocate(BOUNDS + Integer.BYTES * (width + 1) + length)
            .order(ByteOrder.LITTLE_ENDIAN);
    record.putInt(number).putInt(width).putInt(0);
    for (int column = 0, end = 0; column < width; column++) {
      end += cells[column].length;
      record.putInt(end);
    }
    for (int column = 0; column < width; column++) {
      record.put(cells[column]);
    }
    return record.array();
  }

  /** Fails if one of these rows has a formula with no result. Titles and a footer may. */
  void requireCalculated(int from, int to, String table) {
    for (long cell : uncalculated.array()) {
      int row = (int) (cell >>> Integer.SIZE);
      if (row >= from && row < to) {
        throw CellTexts.unsaved(table, new CellAddress(number(row) - 1, (int) cell));
      }
    }
  }

  /**
   * Equal for two grids only if they have the same cells in the same places; empty for no cells.
   */
  String digest() {
    if (size() == 0) {
      return "";
    }
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (int row = 0; row < size(); row++) {
        digest.update(Memory.bytes(address(row), (int) (start(row, width(row)) - address(row))));
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  int size() {
    return starts.limit();
  }

  private long address(int row) {
    return file.address() + starts.get(row);
  }

  /** The number that the sheet shows beside a row. */
  int number(int row) {
    return Memory.getInt(address(row));
  }

  /** How many cells a row has, up to its last that holds anything. */
  int width(int row) {
    return Memory.getInt(address(row) + Integer.BYTES);
  }

  private int bound(int row, int column) {
    return Memory.getInt(address(row) + BOUNDS + 4L * Math.min(column, width(row)));
  }

  private long start(int row, int column) {
    return address(row) + BOUNDS + 4L * (width(row) + 1) + bound(row, column);
  }

  int length(int row, int column) {
    return bound(row, column + 1) - bound(row, column);
  }

  /** Appends a cell, which is NULL if empty. */
  void read(int row, int column, Cells into) {
    int length = length(row, column);
    into.addView(length == 0 ? 0 : start(row, column), length == 0 ? Cells.NULL : length);
  }

  /** Some cells of a row; empty where they are NULL. */
  List<String> texts(int row, IntStream columns) {
    return columns
        .mapToObj(
            column -> new String(Memory.bytes(start(row, column), length(row, column)), UTF_8))
        .toList();
  }

  @Override
  public void close() {
    file.close();
  }
}
