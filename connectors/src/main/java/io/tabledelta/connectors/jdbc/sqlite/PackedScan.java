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
import io.tabledelta.connectors.jdbc.sql.Sql;
import io.tabledelta.spi.BatchBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/**
 * Reads a range of rows with one call for each column, not several for each cell: SQLite joins a
 * column's values as text, between bytes that UTF-8 never uses. At anything unusual it gives up,
 * having handed over nothing, and leaves the range to be read cell by cell.
 */
final class PackedScan {
  private static final byte[] NULL = {(byte) 0xFE, 0, (byte) 0xFE};
  private static final byte SEPARATOR = (byte) 0xFF;
  private static final int MOST_COLUMN_BYTES = 8 << 20;

  private final Scan scan;
  private final PlainText plain = new PlainText();
  private final byte[][] packed;
  private final int[] cursors;
  private int count;

  PackedScan(Scan scan) {
    this.scan = scan;
    this.packed = new byte[scan.columns().length][];
    this.cursors = new int[packed.length];
  }

  /** Whether a connection spells text in UTF-8, and a REAL with all its digits. */
  static boolean isExact(Session session) throws SQLException {
    return session.number(
            "select cast(0.1 + 0.2 as blob) = x'302e3330303030303030303030303030303034'")
        == 1;
  }

  /** Returns whether the rows were read. */
  boolean read(Session session, Function<Column, String> expression) throws SQLException {
    boolean isSpelled =
        scan.wanted().stream()
            .map(c -> c.type().kind())
            .noneMatch(kind -> kind == Kind.BINARY || kind == Kind.UNTYPED);
    if (!isSpelled || packed.length == 0 || !fetch(session, expression)) {
      return false;
    }
    List<Batch> batches = new ArrayList<>();
    BatchBuilder rows = new BatchBuilder(scan.relation().schema(), scan.run(), batches::add);
    if (!unpack(rows)) {
      batches.forEach(Batch::close);
      return false;
    }
    rows.finish();
    batches.forEach(scan.batches());
    return true;
  }

  private boolean fetch(Session session, Function<Column, String> expression) throws SQLException {
    String list =
        Sql.list(
            scan.wanted(),
            column -> "group_concat(ifnull(" + expression.apply(column) + ", x'fe00fe'), x'ff')");
    SQLiteConnection connection = session.connection().unwrap(SQLiteConnection.class);
    connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, MOST_COLUMN_BYTES);
    try (Statement statement = session.statement();
        ResultSet result =
            statement.executeQuery(
                "select count(*), %s from %s where %s"
                    .formatted(list, scan.relation().from(), scan.condition()))) {
      result.next();
      count = result.getInt(1);
      for (int c = 0; c < packed.length; c++) {
        packed[c] = requireNonNullElse(result.getBytes(c + 2), new byte[0]);
      }
      return true;
    } catch (SQLException _) {
      // The values are too long or too many. Any other failure comes again, cell by cell.
      return false;
    } finally {
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, Cells.MAX_LENGTH);
    }
  }

  private boolean unpack(BatchBuilder rows) {
    Cells[] cells = scan.cells(rows);
    for (int row = 0; row < count; row++) {
      for (int c = 0; c < cells.length; c++) {
        if (!unpack(c, cells[c])) {
          return false;
        }
      }
      rows.endRow();
    }
    // A value that holds the separator leaves something over.
    return count == 0
        || IntStream.range(0, packed.length).allMatch(c -> cursors[c] == packed[c].length + 1);
  }

  private boolean unpack(int column, Cells into) {
    byte[] bytes = packed[column];
    int from = cursors[column];
    int to = from;
    int highBits = 0;
    for (; to < bytes.length && bytes[to] != SEPARATOR; to++) {
      highBits |= bytes[to];
    }
    cursors[column] = to + 1;
    if (highBits < 0 && Arrays.equals(bytes, from, to, NULL, 0, NULL.length)) {
      into.addNull();
      return true;
    }
    if (from > bytes.length
        || isLongFraction(bytes, from, to, into)
        || !plain.add(bytes, from, to, into)) {
      return false;
    }
    int row = into.size() - 1;
    return highBits >= 0 || isUnicode(into, row);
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
