package io.tabledelta.spi;

import io.tabledelta.error.CancelledException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on several threads. When tasks fail, the failure of the lowest is thrown, so
 * an error does not depend on timing. No thread outlives the call. Interrupting the calling thread
 * cancels the work.
 */
public final class Workers {
  private final int threads;

  public Workers(int threads) {
    this.threads = threads;
  }

  public int threads() {
    return threads;
  }

  /** Throws if the run was cancelled. A long task calls this now and then. */
  public static void checkCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelledException();
    }
  }

  /**
   * Starts tasks 0 to {@code count - 1} in order. Each thread asks {@code worker} for a consumer.
   */
  public void forEach(int count, Supplier<IntConsumer> worker) {
    new Job(count, 1).run(threads, worker);
  }

  /**
   * As {@link #forEach}, for tasks whose neighbours may share a batch or a page of their file. Each
   * thread starts on a range of its own, so that it does not wait for another to decode that page.
   */
  public void forEachInRanges(int count, Supplier<IntConsumer> worker) {
    new Job(count, Math.clamp(count, 1, threads)).run(threads, worker);
  }

  /** Runs a few different steps as tasks. */
  public void run(Runnable... steps) {
    forEach(steps.length, () -> step -> steps[step].run());
  }

  /**
   * Runs a step on the calling thread, and another beside it. If both fail, the failure of the
   * other is thrown.
   */
  public static <T> T beside(Runnable other, Supplier<T> own) {
    AtomicReference<T> result = new AtomicReference<>();
    Job job = new Job(1, 1);
    job.run(
        1,
        () -> _ -> other.run(),
        () -> {
          try {
            result.set(own.get());
          } catch (RuntimeException | Error e) {
            job.fail(1, e);
          }
        });
    return Objects.requireNonNull(result.get());
  }

  /**
   * As {@link #forEach}, but each task returns a second step. Those run one at a time, in the order
   * of the tasks, on any of the threads. A function gets no other task until its step has run, so a
   * thread that is ahead asks {@code worker} for a second one instead of waiting.
   */
  public void forEachInOrder(int count, Supplier<IntFunction<Runnable>> worker) {
    Job job = new Job(count, 1);
    job.run(threads, () -> new Preparer(job, worker));
  }

  /** One thread's functions, of which that with the earliest task comes first. */
  private static final class Preparer implements IntConsumer {
    private static final int MOST_FUNCTIONS = 2;

    private record Used(IntFunction<Runnable> function, int task) {}

    private final Job job;
    private final Supplier<IntFunction<Runnable>> worker;
    private final Queue<Used> used = new ArrayDeque<>();

    Preparer(Job job, Supplier<IntFunction<Runnable>> worker) {
      this.job = job;
      this.worker = worker;
    }

    @Override
    public void accept(int task) {
      boolean needsAnother =
          used.isEmpty() || (used.size() < MOST_FUNCTIONS && !job.hasRun(used.element().task));
      if (needsAnother || job.awaitStep(used.element().task, task)) {
        IntFunction<Runnable> function = needsAnother ? worker.get() : used.remove().function;
        used.add(new Used(function, task));
        job.submit(task, function.apply(task));
      }
    }
  }

  private static final class Job {
    private final int count;
    private final int ranges;
    private final AtomicIntegerArray taken;
    private final AtomicInteger started = new AtomicInteger();
    private volatile int firstFailed = Integer.MAX_VALUE;
    private @Nullable Throwable failure;
    private int turn;
    private final Map<Integer, Runnable> steps = new ConcurrentHashMap<>();

    Job(int count, int ranges) {
      this.count = count;
      this.ranges = ranges;
      this.taken = new AtomicIntegerArray(ranges);
    }

    void run(int threads, Supplier<IntConsumer> worker) {
      run(Math.min(threads, count) - 1, worker, () -> work(worker));
    }

    void run(int helperCount, Supplier<IntConsumer> worker, Runnable own) {
      List<Thread> helpers = new ArrayList<>();
      try {
        while (helpers.size() < helperCount) {
          helpers.add(Thread.ofPlatform().name("tabledelta").daemon().start(() -> work(worker)));
        }
        own.run();
      } finally {
        join(helpers);
      }
      if (failure instanceof Error error) {
        throw error;
      }
      if (failure instanceof RuntimeException exception) {
        throw exception;
      }
    }

    private void work(Supplier<IntConsumer> worker) {
      int task = -1;
      try {
        IntConsumer consumer = worker.get();
        int own = started.getAndIncrement();
        for (int i = 0; i < ranges; i++) {
          int range = (own + i) % ranges;
          while ((task = start(range) + taken.getAndIncrement(range))
              < Math.min(start(range + 1), firstFailed)) {
            checkCancelled();
            consumer.accept(task);
          }
        }
      } catch (RuntimeException | Error e) {
        fail(task, e);
      }
    }

    private int start(int range) {
      return (int) ((long) count * range / ranges);
    }

    private synchronized void fail(int task, Throwable cause) {
      if (task < firstFailed) {
        firstFailed = task;
        failure = cause;
        notifyAll();
      }
    }

    /** Queues a task's step, and runs the steps that are due unless another thread is at it. */
    void submit(int task, Runnable step) {
      steps.put(task, step);
      for (Runnable due; (due = takeDue()) != null; endTurn()) {
        try {
          due.run();
        } catch (RuntimeException | Error e) {
          fail(turn, e);
          return;
        }
      }
    }

    private synchronized @Nullable Runnable takeDue() {
      return turn < firstFailed ? steps.remove(turn) : null;
    }

    private synchronized void endTurn() {
      turn++;
      notifyAll();
    }

    synchronized boolean hasRun(int task) {
      return task < turn;
    }

    /** Waits for an earlier task's step, and returns whether the next task is still wanted. */
    synchronized boolean awaitStep(int earlier, int next) {
      try {
        while (!hasRun(earlier) && next < firstFailed) {
          wait();
        }
        return next < firstFailed;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancelledException();
      }
    }

    /** Waits even when interrupted: helpers use memory that the caller is about to free. */
    private void join(List<Thread> helpers) {
      boolean interrupted = false;
      for (Thread helper : helpers) {
        while (helper.isAlive()) {
          try {
            helper.join();
          } catch (InterruptedException e) {
            interrupted = true;
            fail(-1, new CancelledException());
            helpers.forEach(Thread::interrupt);
          }
        }
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
