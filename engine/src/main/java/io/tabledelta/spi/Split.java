package io.tabledelta.spi;

import io.tabledelta.column.Batch;
import java.util.function.Consumer;

/** A stretch of a table's rows. Splits are started in order, each on one thread. */
@FunctionalInterface
public interface Split {
  /** Hands over the rows in order, in batches of at most {@link Run#batchRows}. */
  void scan(Consumer<Batch> batches);
}
