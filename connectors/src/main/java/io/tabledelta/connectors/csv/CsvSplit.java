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
 * guesses a line, scans, and keeps the result from where the split before ended, if a record starts
 * there; else it scans again. While another thread is still at an earlier split, this one guesses
 * at later ones.
 */
final class CsvSplit implements Split {
  /** A scan's batches and the start of the record after them, or its first fault. */
  private record Scan(long start, List<CsvBatch> batches, long next, @Nullable Fault fault) {
    /**
     * What a scan from a position would give, if this one shows that. The last line of a record
     * often looks like a row, so a guess may have a row too many.
     */
    @Nullable Scan from(long position) {
      if (position == start) {
        return this;
      }
      CsvBatch rest = batches.isEmpty() ? null : batches.getFirst().from(position);
      if (rest == null) {
        return null;
      }
      List<CsvBatch> kept = new ArrayList<>(batches);
      kept.set(0, rest);
      return new Scan(position, kept, next, fault);
    }
  }

  private static final int ROWS_TO_TRUST = 4;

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
    Scan confirmed = guess.from(before.next());
    return confirmed != null ? confirmed : scanFrom(before.next());
  }

  /** The first line from which a few records look like rows. */
  private long guessStart() {
    RecordScanner scanner = new RecordScanner(body.syntax(), body.end());
    long line = body.lines().next(from - 1, to);
    while (!startsRows(scanner, line)) {
      line = body.lines().next(line, to);
    }
    return line;
  }

  private boolean startsRows(RecordScanner scanner, long line) {
    try {
      for (long start = line, rows = 0;
          start < to && rows < ROWS_TO_TRUST;
          start = scanner.next()) {
        if (!body.isSkipped(start, scanner.scan(start), scanner.fields())) {
          if (!body.allows(scanner.fields())) {
            return false;
          }
          rows++;
        }
      }
      return true;
    } catch (Fault _) {
      return false;
    }
  }

  private Scan scanFrom(long start) {
    RecordScanner scanner = new RecordScanner(body.syntax(), body.end());
    List<CsvBatch> batches = new ArrayList<>();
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

  private long scanBatch(RecordScanner scanner, long origin, int[] starts, List<CsvBatch> batches) {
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
