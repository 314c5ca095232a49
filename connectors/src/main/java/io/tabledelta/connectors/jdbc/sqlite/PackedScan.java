package io.tabledelta.connectors.jdbc.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.tabledelta.binary.MalformedException;
import io.tabledelta.binary.Utf8;
import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.PlainText;
import io.tabledelta.connectors.jdbc.sql.Scan;
import io.tabledelta.connectors.jdbc.sql.Session;
import io.tabledelta.memory.Block;
import io.tabledelta.memory.Memory;
import io.tabledelta.spi.BatchBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/**
 * Reads a range of rows with one call, not several for each cell: SQLite joins the values as text,
 * row after row, between bytes that UTF-8 never uses. At anything unusual it gives up, having
 * handed over nothing, and leaves the range to be read cell by cell.
 */
final class PackedScan {
  private static final byte[] NULL = {(byte) 0xFE, 0, (byte) 0xFE};
  private static final byte SEPARATOR = (byte) 0xFF;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;
  private static final int MOST_BYTES = 32 << 20;
  private static final int MOST_ARGUMENTS = 100;

  private final Scan scan;

  private byte[] packed = {};
  private int cursor;
  private int count;

  PackedScan(Scan scan) {
    this.scan = scan;
  }

  /**
   * Whether a connection spells text in UTF-8 and a REAL with all its digits, and joins empty text
   * like any other.
   */
  static boolean isExact(Session session) throws SQLException {
    return session.number(
            "select cast(concat_ws('.', '', 0.1 + 0.2) as blob) = x'2e302e3330303030303030303030303030303034'")
        == 1;
  }

  /** Returns whether the rows were read. */
  boolean read(Session session, Function<Column, String> expression) throws SQLException {
    boolean isSpelled =
        scan.wanted().stream()
            .map(c -> c.type().kind())
            .noneMatch(kind -> kind == Kind.BINARY || kind == Kind.UNTYPED);
    if (!isSpelled || scan.columns().length == 0 || !fetch(session, expression)) {
      return false;
    }
    List<Batch> batches = new ArrayList<>();
    BatchBuilder rows = new BatchBuilder(scan.relation().schema(), scan.run(), batches::add);
    try (Block copy = scan.run().allocator().allocateUncleared(packed.length + Long.BYTES)) {
      Memory.copy(packed, 0, copy.address(), packed.length);
      Memory.putByte(copy.address() + packed.length, SEPARATOR);
      if (!unpack(copy.address(), rows)) {
        batches.forEach(Batch::close);
        return false;
      }
      rows.finish();
    }
    batches.forEach(scan.batches());
    return true;
  }

  private boolean fetch(Session session, Function<Column, String> expression) throws SQLException {
    String row =
        joined(
            scan.wanted().stream()
                .map(column -> "ifnull(" + expression.apply(column) + ", x'fe00fe')")
                .toList());
    SQLiteConnection connection = session.connection().unwrap(SQLiteConnection.class);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, MOST_BYTES);
    try (Statement statement = session.statement();
        ResultSet result =
            statement.executeQuery(
                "select count(*), group_concat(%s, x'ff') from %s where %s"
                    .formatted(row, scan.relation().from(), scan.condition()))) {
      result.next();
      count = result.getInt(1);
      packed = requireNonNullElse(result.getBytes(2), packed);
      return true;
    } catch (SQLException _) {
      // The values are too long or too many. Any other failure comes again, cell by cell.
      return false;
    } finally {
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, Cells.MAX_LENGTH);
    }
  }

  /** A function takes only so many arguments. */
  private static String joined(List<String> values) {
    List<String> parts =
        values.stream()
            .gather(Gatherers.windowFixed(MOST_ARGUMENTS))
            .map(some -> "concat_ws(x'ff', " + String.join(", ", some) + ")")
            .toList();
    return parts.size() == 1 ? parts.getFirst() : joined(parts);
  }

  /** At {@code copy} are the packed bytes again, with a last separator. Text is a view of them. */
  private boolean unpack(long copy, BatchBuilder rows) {
    Cells[] cells = scan.cells(rows);
    PlainText[] readers =
        Stream.of(cells).map(into -> new PlainText(into.type())).toArray(PlainText[]::new);
    for (int row = 0; row < count; row++) {
      for (int c = 0; c < cells.length; c++) {
        if (cursor > packed.length || !unpack(copy, readers[c], cells[c])) {
          return false;
        }
      }
      rows.endRow();
    }
    // A value that holds the separator leaves something over.
    return count == 0 || cursor == packed.length + 1;
  }

  private boolean unpack(long copy, PlainText reader, Cells into) {
    int from = cursor;
    int to = endOfAscii(copy, from);
    boolean isAscii = Memory.getByte(copy + to) == SEPARATOR;
    while (Memory.getByte(copy + to) != SEPARATOR) {
      to = endOfAscii(copy, to + 1);
    }
    cursor = to + 1;
    if (!isAscii && Arrays.equals(packed, from, to, NULL, 0, NULL.length)) {
      into.addNull();
      return true;
    }
    return !isLongFraction(packed, from, to, into)
        && reader.add(copy + from, to - from, into)
        && (isAscii || isUnicode(into, into.size() - 1));
  }

  private static int endOfAscii(long text, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long high = Memory.getLong(text + at) & HIGH_BITS;
      if (high != 0) {
        return at + Long.numberOfTrailingZeros(high) / Byte.SIZE;
      }
    }
  }

  private static boolean isUnicode(Cells cells, int row) {
    try {
      Utf8.check(cells, row);
      return true;
    } catch (MalformedException _) {
      return false;
    }
  }

  /** SQLite may spell a REAL with more digits than the shortest decimal that names it. */
  private static boolean isLongFraction(byte[] bytes, int from, int to, Cells into) {
    return to - from > SqliteTypes.REAL_DIGITS + 1
        && into.type().kind() == Kind.DECIMAL
        && IntStream.range(from, to).anyMatch(i -> bytes[i] == '.');
  }
}
