package io.tabledelta.connectors.csv;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Memory;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records that start in one range of a file's bytes.
 *
 * <p>A line end may lie inside quotes, so a split cannot know where its first record starts. It
 * guesses a line, scans, and keeps the result only if the split before ended just there; else it
 * scans again. While another thread is still at an earlier split, this one guesses at later ones.
 */
final class CsvSplit implements Split {
  /** A scan's batches and the start of the record after them, or its first fault. */
  private record Scan(long start, List<Batch> batches, long next, @Nullable Fault fault) {}

  private static final int READ_AHEAD = 16 << 10;

  private final Body body;
  private final @Nullable CsvSplit previous;
  private final long from;
  private final long to;
  private final int batchRows;
  private final Region offsets;
  private @Nullable CsvSplit next;

  private final ReentrantLock guessing = new ReentrantLock();
  private @Nullable Scan guessed;
  private volatile @Nullable Scan settled;

  CsvSplit(
      Body body, @Nullable CsvSplit previous, long from, long to, int batchRows, Region offsets) {
    this.body = body;
    this.previous = previous;
    this.from = from;
    this.to = to;
    this.batchRows = batchRows;
    this.offsets = offsets;
    if (previous != null) {
      previous.next = this;
    }
  }

  @Override
  public void scan(Consumer<Batch> batches) {
    CsvSplit split = this;
    do {
      split.guessUnlessBusy();
      split = split.next;
    } while (split != null && wouldWait());
    Scan scan = settle();
    if (scan.fault() != null) {
      throw body.explain(scan.fault());
    }
    scan.batches().forEach(batches);
  }

  /** Whether another thread is scanning this split, or an earlier one that it depends on. */
  private boolean wouldWait() {
    return settled == null && (guessing.isLocked() || (previous != null && previous.wouldWait()));
  }

  private void guessUnlessBusy() {
    if (!guessing.isLocked()) {
      guess();
    }
  }

  private Scan guess() {
    guessing.lock();
    try {
      if (guessed == null) {
        guessed = scanFrom(previous == null ? from : guessStart());
      }
      return guessed;
    } finally {
      guessing.unlock();
    }
  }

  private synchronized Scan settle() {
    Scan scan = settled;
    if (scan == null) {
      scan = previous == null ? guess() : confirm(guess(), previous.settle());
      settled = scan;
    }
    return scan;
  }

  private Scan confirm(Scan guess, Scan before) {
    if (before.fault() != null) {
      return before;
    }
    return before.next() == guess.start() ? guess : scanFrom(before.next());
  }

  /** The first line that may start a record: up to the next row, none has the wrong shape. */
  private long guessStart() {
    RecordScanner scanner = new RecordScanner(body.syntax(), body.end());
    long guess = body.lines().next(from - 1, to);
    for (long line = guess; line < to; ) {
      try {
        if (body.isRow(line, scanner.scan(line), scanner.fields())) {
          break;
        }
        line = scanner.next();
      } catch (Fault _) {
        guess = body.lines().next(line, to);
        line = guess;
      }
    }
    return guess;
  }

  private Scan scanFrom(long start) {
    RecordScanner scanner = new RecordScanner(body.syntax(), body.end());
    List<Batch> batches = new ArrayList<>();
    int[] starts = new int[batchRows + 1];
    try {
      long position = start;
      while (position < to) {
        position = scanBatch(scanner, position, starts, batches);
      }
      return new Scan(start, batches, position, null);
    } catch (Fault fault) {
      return new Scan(start, List.of(), start, fault);
    }
  }

  private long scanBatch(RecordScanner scanner, long origin, int[] starts, List<Batch> batches) {
    int size = 0;
    long position = origin;
    long lastEnd = origin;
    long gap = 0;
    boolean evenlySpaced = true;
    for (long cached = origin; position < to && size < batchRows; ) {
      if (position >= cached) {
        cached = Math.min(position + READ_AHEAD, to);
        Memory.touchAll(position, cached);
      }
      long end = scanner.scan(position);
      if (body.isRow(position, end, scanner.fields())) {
        if (position - lastEnd != gap) {
          gap = position - lastEnd;
          evenlySpaced = size <= 1;
        }
        starts[size++] = (int) (position - origin);
        lastEnd = end;
      }
      position = scanner.next();
    }
    if (size > 0) {
      starts[size] = (int) (lastEnd - origin + gap);
      long stored = store(starts, size + 1);
      long limits = evenlySpaced ? stored + Integer.BYTES : storeEnds(origin, starts, size);
      batches.add(
          new CsvBatch(
              body, origin, stored, limits, evenlySpaced ? (int) gap : 0, size, scanner.isTame()));
    }
    return position;
  }

  private long storeEnds(long origin, int[] starts, int size) {
    RecordScanner scanner = new RecordScanner(body.syntax(), body.end());
    int[] ends = new int[size];
    Arrays.setAll(ends, row -> (int) (scanner.scan(origin + starts[row]) - origin));
    return store(ends, size);
  }

  private long store(int[] positions, int count) {
    long address;
    synchronized (offsets) {
      address = offsets.allocate(4L * count);
    }
    Memory.copy(positions, address, count);
    return address;
  }
}
