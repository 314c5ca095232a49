package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Cells;
import io.tabledelta.spi.BatchBuilder;
import io.tabledelta.spi.Run;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A request for some of a relation's rows.
 *
 * @param columns the positions of the wanted columns, in ascending order
 * @param condition what a row must meet, on the alias {@code t}
 */
public record Scan(
    Relation relation, int[] columns, String condition, Run run, Consumer<Batch> batches) {
  public List<Column> wanted() {
    return relation.columns(columns);
  }

  /** A builder of batches that have all the relation's columns, the unwanted ones empty. */
  public BatchBuilder builder() {
    return new BatchBuilder(relation.schema(), run, batches);
  }

  /** Where the cells of the wanted columns go. */
  public Cells[] cells(BatchBuilder rows) {
    return IntStream.of(columns).mapToObj(rows::column).toArray(Cells[]::new);
  }
}
