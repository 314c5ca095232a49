package io.tabledelta.connectors.jdbc.sqlserver;

import static java.util.Objects.requireNonNull;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.spi.Workers;
import io.tabledelta.value.Values;
import java.sql.Types;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as bulk copy takes them, each value of the class that its declared type calls for. */
@SuppressWarnings("serial") // The driver's interface is Serializable, but nothing serializes it.
final class BulkRows implements ISQLServerBulkData {
  private final List<Column> columns;
  private final Iterator<Rows> source;
  private @Nullable Rows rows;
  private int row;
  private @Nullable RuntimeException failure;

  BulkRows(List<Column> columns, Iterable<Rows> rows) {
    this.columns = columns;
    this.source = rows.iterator();
  }

  @Override
  public Set<Integer> getColumnOrdinals() {
    return new LinkedHashSet<>(IntStream.rangeClosed(1, columns.size()).boxed().toList());
  }

  @Override
  public String getColumnName(int ordinal) {
    return columns.get(ordinal - 1).name();
  }

  @Override
  public int getColumnType(int ordinal) {
    return switch (type(ordinal).kind()) {
      case BOOLEAN -> Types.BIT;
      case INTEGER -> Types.BIGINT;
      case DECIMAL -> Types.DECIMAL;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case BINARY -> Types.VARBINARY;
      default -> Types.NVARCHAR;
    };
  }

  @Override
  public int getPrecision(int ordinal) {
    int length = SqlServerTypes.textLength(type(ordinal));
    return switch (getColumnType(ordinal)) {
      case Types.DECIMAL -> type(ordinal).size();
      case Types.VARBINARY -> Integer.MAX_VALUE;
      case Types.NVARCHAR -> length == 0 ? Integer.MAX_VALUE / 2 : length;
      default -> 0;
    };
  }

  @Override
  public int getScale(int ordinal) {
    return getColumnType(ordinal) == Types.DECIMAL ? type(ordinal).scale() : 0;
  }

  private ColumnType type(int ordinal) {
    return columns.get(ordinal - 1).type();
  }

  /** A failure ends the rows and is thrown afterwards, so that the driver finishes its message. */
  @Override
  public boolean next() {
    try {
      for (row++; rows == null || row >= rows.size(); row = 0) {
        Workers.checkCancelled();
        if (!source.hasNext()) {
          return false;
        }
        rows = source.next();
      }
      return true;
    } catch (RuntimeException e) {
      failure = e;
      return false;
    }
  }

  @Override
  public @Nullable Object[] getRowData() {
    @Nullable Object[] values = new Object[columns.size()];
    for (int c = 0; c < values.length; c++) {
      Cells cells = requireNonNull(rows).column(c);
      boolean isText = getColumnType(c + 1) == Types.NVARCHAR && !cells.isNull(row);
      values[c] = isText ? SqlServerTypes.spell(cells, row) : Values.get(cells, row);
    }
    return values;
  }

  void requireComplete() {
    if (failure != null) {
      throw failure;
    }
  }
}
