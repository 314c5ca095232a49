package io.tabledelta.match;

import io.tabledelta.column.Batch;
import java.util.BitSet;

/**
 * Has the last word on each row's stream, before anything is counted. It is called from many
 * threads, and may see a row twice. If it throws, the error of the earliest batch stops the run.
 */
public interface Referee {
  /**
   * Sees every row that is in a stream, but for rejected duplicates, and for identical pairs of
   * which neither row is {@link #watched}.
   */
  void review(Pairs pairs);

  /**
   * The rows of a batch that may not be Unchanged even if they are identical to their partners. A
   * new batch is asked about once it has been sifted.
   */
  BitSet watched(Batch batch, boolean isOld);
}
