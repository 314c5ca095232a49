package io.tabledelta.match;

import io.tabledelta.spi.Run;
import io.tabledelta.spi.TableReader;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Releases batches once they are compared, so that the next ones are decoded into the same memory.
 * If only the changes will be read again, and a batch has few, it copies those first.
 */
final class Releaser {
  /** A batch is kept if more than one in so many of its rows may be read again. */
  private static final int FEW_IN = 4;

  private final Half older;
  private final Half newer;

  /** For each old part, how many of its partners are yet to be compared. */
  private final AtomicIntegerArray claims;

  /** Old batches are released only if the rows are {@code inOrder}. */
  Releaser(Comparison comparison, Side older, Side newer, boolean inOrder, Run run) {
    boolean releases = !comparison.readsUnchanged() && !newer.hasFilledRows();
    this.older = new Half(comparison, older, true, releases && inOrder, run);
    this.newer = new Half(comparison, newer, false, releases, run);
    this.claims =
        new AtomicIntegerArray(
            Arrays.stream(older.parts).mapToInt(part -> part.links.count(Link.PAIRED)).toArray());
  }

  /** Takes the position of each new part that has been compared. For one thread. */
  IntConsumer forThread() {
    IntConsumer releaseNew = newer.forThread();
    IntConsumer releaseOld = older.forThread();
    Runs runs = new Runs();
    return position -> {
      Part part = newer.side.parts[position];
      releaseNew.accept(position);
      if (older.copies != null) {
        older.side.markDoubtful(part);
      }
      if (older.releasesAll || older.copies != null) {
        endClaims(runs.of(part), releaseOld);
      }
    };
  }

  private void endClaims(Runs compared, IntConsumer release) {
    for (int i = 0; i < compared.count; i++) {
      int position = Side.batchOf(compared.firstPartners[i]);
      if (claims.addAndGet(position, -compared.lengths[i]) == 0) {
        release.accept(position);
      }
    }
  }

  /** Has both sides read from the copies. */
  void finish() {
    older.finish();
    newer.finish();
  }

  private static final class Half {
    final Side side;
    final boolean releasesAll;
    final @Nullable RowCopies copies;
    private final int changes;

    Half(Comparison comparison, Side side, boolean isOld, boolean releases, Run run) {
      this.side = side;
      this.changes = Link.ofChanges(isOld);
      this.releasesAll = releases && (!comparison.readsRowsAgain() || side.copies != null);
      this.copies =
          releases && !releasesAll && isDecoded(side.input.reader())
              ? RowCopies.empty(side, comparison.scannedColumns(isOld), run)
              : null;
    }

    /** Text is read where it lies, and a server's rows are held as they came. */
    private static boolean isDecoded(TableReader reader) {
      return reader.rawLayout() == null && !reader.isRemote();
    }

    IntConsumer forThread() {
      IntConsumer copier = copies == null ? null : copies.new Copier(changes, true);
      return position -> {
        Part part = side.parts[position];
        if (releasesAll) {
          part.batch.release();
        } else if (copier != null && FEW_IN * part.links.count(changes) <= part.size) {
          copier.accept(position);
        }
      };
    }

    void finish() {
      if (copies != null) {
        side.copies = copies;
      }
    }
  }
}
