package io.tabledelta.connectors.parquet;

import io.tabledelta.column.Cells;
import io.tabledelta.connectors.parquet.PageEncoder.Encoded;
import io.tabledelta.connectors.parquet.Spec.Physical;
import org.jspecify.annotations.Nullable;

/**
 * Cells on their way to becoming a page. Only its chunk can say whether that will be plain or refer
 * to the dictionary, so it makes ready the likelier form on its own thread, and the other if asked.
 */
final class PendingPage implements AutoCloseable {
  /** Fewer values say little of how often they repeat. */
  private static final int FAIR_SAMPLE = 1024;

  private final PageEncoder encoder;
  private final Cells cells;
  private final boolean ownsCells;
  private final int nulls;

  /** The cells, or only the distinct ones, and the rows of their least and greatest. */
  private final Cells bounded;

  private final int[] extremes;

  private @Nullable DistinctValues distinct;
  private int[] numbers = {};
  private @Nullable Encoded plain;

  PendingPage(PageEncoder encoder, Cells given, boolean isLikelyIndexed) {
    this.encoder = encoder;
    this.cells = encoder.store(given);
    this.ownsCells = cells != given;
    this.nulls = countNulls(cells);
    if (!isLikelyIndexed || !suitsDictionary()) {
      var _ = plain();
    }
    this.bounded = distinct == null ? cells : distinct.values();
    this.extremes = Bounds.find(bounded);
  }

  private static int countNulls(Cells cells) {
    int nulls = 0;
    for (int row = 0; row < cells.size(); row++) {
      nulls += cells.length(row) >>> 31;
    }
    return nulls;
  }

  int nulls() {
    return nulls;
  }

  void addTo(Bounds bounds) {
    bounds.add(bounded, extremes);
  }

  /** Whether at least one value in sixteen is a repeat, or may be. */
  boolean suitsDictionary() {
    int values = cells.size() - nulls;
    return encoder.physical() != Physical.BOOLEAN
        && (distinct().size() <= values - values / 16 || values < FAIR_SAMPLE);
  }

  DistinctValues distinct() {
    if (distinct == null) {
      distinct = new DistinctValues(encoder.type(), false, encoder.allocator());
      numbers = new int[cells.size()];
      distinct.addAll(cells, numbers);
      distinct.seal();
    }
    return distinct;
  }

  /** The caller closes the page that it takes, in either form. */
  Encoded plain() {
    if (plain == null) {
      plain = encoder.plainPage(cells, nulls);
    }
    return plain;
  }

  /** Adds its values to a dictionary, and refers to them. Only once. */
  Encoded indexed(DistinctValues dictionary) {
    if (plain != null) {
      plain.bytes().close();
    }
    int[] indexes = new int[distinct().size()];
    dictionary.addAll(distinct().values(), indexes);
    for (int i = 0; i < cells.size() - nulls; i++) {
      numbers[i] = indexes[numbers[i]];
    }
    return encoder.indexedPage(cells, nulls, numbers, dictionary.size());
  }

  @Override
  public void close() {
    if (ownsCells) {
      cells.close();
    }
    if (distinct != null) {
      distinct.close();
    }
  }
}
