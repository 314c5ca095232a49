package io.tabledelta.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WorkersTest {
  @Test
  void aStepStaysOnItsThreadAndMayWaitForTheOneBesideIt() {
    CompletableFuture<Thread> other = new CompletableFuture<>();
    Thread own =
        Workers.beside(
            () -> other.complete(Thread.currentThread()),
            () -> {
              assertThat(other.join()).isNotSameAs(Thread.currentThread());
              return Thread.currentThread();
            });
    assertThat(own).isSameAs(Thread.currentThread());
    assertThat(other.join().isAlive()).isFalse();
  }

  @Test
  void theFailureBesideAStepWinsThoughItComesLater() {
    CompletableFuture<Boolean> hasFailed = new CompletableFuture<>();
    Runnable cause =
        () -> {
          hasFailed.join();
          throw new IllegalStateException("cause");
        };
    assertThatThrownBy(
            () ->
                Workers.beside(
                    cause,
                    () -> {
                      hasFailed.complete(true);
                      throw new IllegalStateException("symptom");
                    }))
        .hasMessage("cause");
  }
}
