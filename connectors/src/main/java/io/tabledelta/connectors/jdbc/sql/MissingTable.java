package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Field;
import io.tabledelta.column.Schema;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.TableReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A load that may not make the missing file of its table, and so can only say that it is absent.
 */
final class MissingTable implements Load {
  @Override
  public @Nullable Schema schema() {
    return null;
  }

  @Override
  public void create(Schema schema, List<String> key) {
    throw absent();
  }

  @Override
  public void addColumns(List<Field> fields) {
    throw absent();
  }

  @Override
  public TableReader read() {
    throw absent();
  }

  @Override
  public long[] apply(List<Edit> edits) {
    throw absent();
  }

  @Override
  public void commit() {}

  @Override
  public void close() {}

  private static IllegalStateException absent() {
    return new IllegalStateException("The table does not exist, and this load may not create it");
  }
}
