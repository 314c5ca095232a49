package io.tabledelta.match;

import io.tabledelta.bind.Binding;
import io.tabledelta.bind.Rules;
import io.tabledelta.change.Selection;
import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Names;
import io.tabledelta.index.Fingerprints;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.LongList;
import io.tabledelta.memory.Memory;
import io.tabledelta.plan.ColumnPair;
import io.tabledelta.spi.Run;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows that share a key: those of equal values first, in their own order, and then the
 * rest in the order of their values. For one thread.
 */
final class ValuePairing {
  /** A key has many rows if each side has more than so many full batches. */
  private static final int MANY_BATCHES = 16;

  private final Half older;
  private final Half newer;
  private final BiConsumer<Ids, Ids> inOrder;
  private final boolean isExact;
  private final Run run;
  private @Nullable HashKey hashKey;

  /** {@code inOrder} pairs the first rows of two lists. */
  ValuePairing(
      Comparison comparison,
      Selection oldRows,
      Selection newRows,
      BiConsumer<Ids, Ids> inOrder,
      Run run) {
    // By name, so that the order of the columns in a table cannot change who is paired.
    List<ColumnPair> columns =
        comparison.plan().compared().stream()
            .sorted(Comparator.comparing(pair -> Names.fold(pair.name())))
            .toList();
    Binding binding = comparison.binding();
    Allocator allocator = run.allocator();
    this.older = new Half(oldRows, binding.newRulesByValue(columns, allocator), true, allocator);
    this.newer = new Half(newRows, binding.newRulesByValue(columns, allocator), false, allocator);
    this.inOrder = inOrder;
    this.isExact = comparison.settings().exact;
    this.run = run;
  }

  void pair(Ids oldIds, Ids newIds) {
    if (older.columns == 0 || oldIds.size() == 0 || newIds.size() == 0) {
      inOrder.accept(oldIds, newIds);
      return;
    }
    older.unpaired = oldIds;
    newer.unpaired = newIds;
    if (areMany() && !isExact) {
      // This finds the same pairs, and spares most rows a copy of their values.
      hashKey = hashKey == null ? HashKey.random(older.columns, run.allocator()) : hashKey;
      pairEqual(older.fingerprints(hashKey), newer.fingerprints(hashKey));
    }
    pairEqual(older.values, newer.values);
    inOrder.accept(older.unpaired, newer.unpaired);
  }

  private boolean areMany() {
    return Math.min(older.unpaired.size(), newer.unpaired.size()) > MANY_BATCHES * run.batchRows();
  }

  /** Pairs the rows of which these read equal cells, and leaves the rest in the order of those. */
  private void pairEqual(
      Function<Selection, Cells[]> oldCells, Function<Selection, Cells[]> newCells) {
    if (areMany()) {
      run.workers().run(() -> older.sort(oldCells), () -> newer.sort(newCells));
    } else {
      older.sort(oldCells);
      newer.sort(newCells);
    }
    older.sorted.forEachValue(
        newer.sorted,
        (left, right) -> {
          inOrder.accept(left, right);
          older.keep(left, right.size());
          newer.keep(right, left.size());
        });
    older.unpaired = Ids.of(older.rest);
    newer.unpaired = Ids.of(newer.rest);
  }

  /** One side's rows of the key. */
  private static final class Half {
    final int columns;
    final Function<Selection, Cells[]> values;
    final SortedRows sorted;
    final LongList rest;
    Ids unpaired;
    private final Cells digests;

    Half(Selection rows, Rules rules, boolean isOld, Allocator allocator) {
      this.columns = rules.size();
      this.values = SortedRows.common(rules, isOld);
      this.sorted = new SortedRows(rows, allocator);
      this.rest = new LongList(allocator);
      this.unpaired = Ids.of(rest);
      this.digests = new Cells(ColumnType.BINARY, allocator);
    }

    void sort(Function<Selection, Cells[]> cells) {
      sorted.sort(unpaired, cells);
      rest.clear();
    }

    /** Keeps all but the first rows. */
    void keep(Ids ids, int from) {
      for (int i = from; i < ids.size(); i++) {
        rest.add(ids.get(i));
      }
    }

    /** Reads one cell for each row: the fingerprint of its values. */
    Function<Selection, Cells[]> fingerprints(HashKey key) {
      Fingerprints fingerprints = new Fingerprints(key);
      return rows -> {
        Cells[] cells = values.apply(rows);
        fingerprints.reset(rows.size);
        for (int slot = 0; slot < cells.length; slot++) {
          fingerprints.add(cells[slot], slot);
        }
        fingerprints.finish();
        digests.clear();
        for (int row = 0; row < rows.size; row++) {
          long digest = digests.addSpace(FingerprintFilter.BYTES);
          Memory.putLong(digest, fingerprints.low()[row]);
          Memory.putLong(digest + Long.BYTES, fingerprints.high()[row]);
        }
        return new Cells[] {digests};
      };
    }
  }
}
