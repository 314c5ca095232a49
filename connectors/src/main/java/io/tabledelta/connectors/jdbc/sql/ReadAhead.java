package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Batch;
import io.tabledelta.error.CancelledException;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.Workers;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Scans on a thread of its own, which never waits for the consumer. A connection is thus always
 * freed, even when the consumer stops to scan the same table again.
 */
final class ReadAhead {
  /** The batches, and last an empty marker. */
  private final BlockingQueue<Optional<Batch>> queue = new LinkedBlockingQueue<>();

  private final CompletableFuture<Boolean> hasEnded = new CompletableFuture<>();
  private @Nullable Throwable failure;

  private ReadAhead() {}

  /** Hands the split's batches to the consumer on the calling thread. */
  static void run(Split split, Consumer<Batch> batches) {
    ReadAhead ahead = new ReadAhead();
    Thread producer =
        Thread.ofPlatform().name("tabledelta").daemon().start(() -> ahead.produce(split));
    try {
      ahead.consume(batches);
    } finally {
      producer.interrupt();
      // It uses memory that the caller is about to free, so even an interrupt must not end the
      // wait.
      ahead.hasEnded.join();
    }
    if (ahead.failure instanceof Error error) {
      throw error;
    }
    if (ahead.failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private void produce(Split split) {
    try {
      split.scan(
          batch -> {
            Workers.checkCancelled();
            queue.add(Optional.of(batch));
          });
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      hasEnded.complete(true);
      queue.add(Optional.empty());
    }
  }

  private void consume(Consumer<Batch> batches) {
    try {
      for (Optional<Batch> next = queue.take(); next.isPresent(); next = queue.take()) {
        batches.accept(next.get());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
  }
}
