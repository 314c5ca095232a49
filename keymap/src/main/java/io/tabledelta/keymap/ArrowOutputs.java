package io.tabledelta.keymap;

import io.tabledelta.arrow.ArrowRows;
import io.tabledelta.keymap.match.Joiner;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Hands rows over as Arrow batches. A class of its own, so that Arrow loads only when asked for.
 */
final class ArrowOutputs implements AutoCloseable {
  private final BufferAllocator allocator = new RootAllocator();

  Joiner.Output to(Consumer<VectorSchemaRoot> consumer) {
    return rows ->
        () -> {
          try (VectorSchemaRoot batch = ArrowRows.toArrow(rows, allocator)) {
            consumer.accept(batch);
          }
        };
  }

  @Override
  public void close() {
    allocator.close();
  }
}
