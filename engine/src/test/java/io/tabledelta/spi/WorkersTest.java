package io.tabledelta.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkersTest {
  @Test
  void rangesRunEveryTaskOnce() {
    for (int threads = 1; threads <= 5; threads++) {
      for (int count = 0; count <= 23; count++) {
        Queue<Integer> ran = new ConcurrentLinkedQueue<>();
        new Workers(threads).forEachInRanges(count, () -> ran::add);
        assertThat(ran)
            .containsExactlyInAnyOrderElementsOf(IntStream.range(0, count).boxed().toList());
      }
    }
  }

  @Test
  void theLowestFailureWinsThoughALaterRangeFailsFirst() {
    CompletableFuture<Boolean> hasFailed = new CompletableFuture<>();
    IntConsumer tasks =
        task -> {
          if (task == 0) {
            hasFailed.join();
          } else if (task == 4 || task == 5) {
            hasFailed.complete(true);
            throw new IllegalStateException("task " + task);
          }
        };
    assertThatThrownBy(() -> new Workers(2).forEachInRanges(10, () -> tasks)).hasMessage("task 4");
  }

  @Test
  void stepsRunInOrderAndBeforeTheirFunctionIsUsedAgain() {
    for (int threads = 1; threads <= 5; threads++) {
      List<Integer> ran = new ArrayList<>();
      new Workers(threads)
          .forEachInOrder(
              500,
              () -> {
                int[] workspace = new int[1];
                return task -> {
                  workspace[0] = task;
                  return () -> ran.add(workspace[0]);
                };
              });
      assertThat(ran).isEqualTo(IntStream.range(0, 500).boxed().toList());
    }
  }

  @Test
  void aThreadGoesAheadOfASlowTaskWhoseStepMayStillFailFirst() {
    CompletableFuture<Boolean> isAhead = new CompletableFuture<>();
    List<Integer> ran = new ArrayList<>();
    IntFunction<Runnable> tasks =
        task -> {
          if (task == 0) {
            isAhead.orTimeout(30, TimeUnit.SECONDS).join();
            return () -> {
              throw new IllegalStateException("step 0");
            };
          }
          if (task == 2) {
            isAhead.complete(true);
            throw new IllegalStateException("task 2");
          }
          return () -> ran.add(task);
        };
    assertThatThrownBy(() -> new Workers(2).forEachInOrder(9, () -> tasks)).hasMessage("step 0");
    assertThat(ran).isEmpty();
  }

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
