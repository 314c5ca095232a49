package io.tabledelta.scan;

import io.tabledelta.column.Batch;
import io.tabledelta.spi.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The batches of two tables, of which some are stored once for both. */
public final class SharedBatches {
  public static final int NONE = -1;

  /**
   * One table's batches, in order.
   *
   * @param partners for each, the position of the other table's with the same rows, or {@link
   *     #NONE}
   */
  public record Side(List<Batch> batches, int[] partners) {
    public List<Batch> select(boolean isShared) {
      List<Batch> selected = new ArrayList<>();
      for (int position = 0; position < partners.length; position++) {
        if ((partners[position] != NONE) == isShared) {
          selected.add(batches.get(position));
        }
      }
      return selected;
    }
  }

  public final Side older;
  public final Side newer;

  /** {@code found} is what the new side's reader says of its splits in {@code findSplitsIn}. */
  public SharedBatches(List<Split> oldSplits, List<Split> newSplits, int[] found) {
    int[] oldStarts = new int[oldSplits.size() + 1];
    int[] newStarts = new int[newSplits.size() + 1];
    this.older = scan(oldSplits, oldStarts);
    this.newer = scan(newSplits, newStarts);
    for (int split = 0; split < found.length; split++) {
      if (found[split] != NONE) {
        pair(oldStarts[found[split]], newStarts[split], newStarts[split + 1] - newStarts[split]);
      }
    }
  }

  /** Notes where each split starts among the batches, and where the last ends. */
  private static Side scan(List<Split> splits, int[] starts) {
    List<Batch> batches = new ArrayList<>();
    for (int split = 0; split < splits.size(); split++) {
      splits.get(split).scan(batches::add);
      starts[split + 1] = batches.size();
    }
    int[] partners = new int[batches.size()];
    Arrays.fill(partners, NONE);
    return new Side(batches, partners);
  }

  private void pair(int firstOld, int firstNew, int count) {
    for (int i = 0; i < count; i++) {
      older.partners[firstOld + i] = firstNew + i;
      newer.partners[firstNew + i] = firstOld + i;
    }
  }
}
