package io.tabledelta.spi;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.TempFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one diff, merge or check shares with its connectors. Closing it frees all its memory. */
public final class Run implements AutoCloseable {
  private final Allocator allocator;
  private final Workers workers;
  private final int batchRows;
  private final Path tempDirectory;
  private final Progress progress;
  private final AccessOptions access;
  private final LoadScope scope = new LoadScope();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Deque<Runnable> inputChecks = new LinkedBlockingDeque<>();
  private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
  private final Queue<Runnable> closers = new ConcurrentLinkedQueue<>();

  public Run(
      Allocator allocator, int threads, int batchRows, Path tempDirectory, Progress progress) {
    this(allocator, threads, batchRows, tempDirectory, progress, AccessOptions.DEFAULTS);
  }

  public Run(
      Allocator allocator,
      int threads,
      int batchRows,
      Path tempDirectory,
      Progress progress,
      AccessOptions access) {
    this.allocator = allocator;
    this.workers = new Workers(threads);
    this.batchRows = batchRows;
    this.tempDirectory = tempDirectory;
    this.progress = progress;
    this.access = access;
  }

  /** A run like this one whose memory is another's, and outlasts it. It ends with the other. */
  public Run inMemoryOf(Run other) {
    Run lasting =
        new Run(other.allocator, workers.threads(), batchRows, tempDirectory, progress, access);
    other.closeLater(() -> lasting.closers.forEach(Runnable::run));
    return lasting;
  }

  /** A run on every core, with most of the machine's memory. */
  public static Run withDefaults() {
    return new Run(
        new Allocator(),
        Runtime.getRuntime().availableProcessors(),
        Batch.MAX_ROWS,
        TempFiles.systemDirectory(),
        Progress.NONE);
  }

  public Allocator allocator() {
    return allocator;
  }

  public Workers workers() {
    return workers;
  }

  /** The most rows that a batch may have. */
  public int batchRows() {
    return batchRows;
  }

  public Path tempDirectory() {
    return tempDirectory;
  }

  public Progress progress() {
    return progress;
  }

  public AccessOptions access() {
    return access;
  }

  public LoadScope scope() {
    return scope;
  }

  /** Adds a sentence to the summary's warnings, once however often it is said. */
  public synchronized void warn(String warning) {
    warnings.add(warning);
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Gives {@link #reading} a check that throws if an input has changed, even once it is closed. */
  public void watch(Runnable verifyUnchanged) {
    inputChecks.add(verifyUnchanged);
  }

  /**
   * Does work that reads the inputs. A file that is cut or overwritten meanwhile can make it fail
   * in any way at all, so that cause is reported in place of the symptom, unless a disk has failed.
   * The files that the work opens are not watched beyond its end.
   */
  public <T> T reading(Supplier<T> work) {
    int watched = inputChecks.size();
    try {
      return work.get();
    } catch (RuntimeException | Error symptom) {
      if (!isDiskFailure(symptom)) {
        inputChecks.forEach(Runnable::run);
      }
      throw symptom;
    } finally {
      while (inputChecks.size() > watched) {
        inputChecks.removeLast();
      }
    }
  }

  private static boolean isDiskFailure(@Nullable Throwable failure) {
    return failure != null && (failure instanceof IOException || isDiskFailure(failure.getCause()));
  }

  /** The one object of a class that the run's readers have in common, made by the first to ask. */
  public <T> T shared(Class<T> type, Supplier<T> maker) {
    return type.cast(shared.computeIfAbsent(type, _ -> maker.get()));
  }

  /** Has something closed with the run. */
  public void closeLater(Runnable close) {
    closers.add(close);
  }

  @Override
  public void close() {
    try (allocator) {
      closers.forEach(Runnable::run);
    }
  }
}
