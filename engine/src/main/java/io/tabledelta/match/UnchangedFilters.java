package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.memory.Region;
import io.tabledelta.spi.Run;
import java.util.function.Function;
import java.util.function.Supplier;

/** Chooses the cheapest {@link UnchangedFilter} for matched rows, and makes one for each thread. */
final class UnchangedFilters {
  private UnchangedFilters() {}

  /** Any filter but the fingerprints' reads each partner, which is quick only {@code inOrder}. */
  static Supplier<UnchangedFilter> choose(
      Comparison comparison, Matched matched, boolean inOrder, Hashers hashers, Run run) {
    Side older = matched.older();
    Side newer = matched.newer();
    boolean exact = comparison.settings().exact;
    // A filter reads a row as its batch has it, and not as it was filled.
    if (matched.isFiltered() || newer.hasFilledRows()) {
      return () -> UnchangedFilter.NONE;
    }
    if (exact && DifferingCells.differ(older, newer, comparison.plan()) != null) {
      return () -> new RecordFilter(older, newer, run.allocator());
    }
    if (exact || inOrder) {
      return () -> new CellFilter(older, newer, comparison.plan(), run.allocator());
    }
    keepFingerprints(older, () -> hashers.forFiltering(true, matched), run);
    return () -> {
      FingerprintFilter filter = new FingerprintFilter(older);
      Function<Batch, Hashes> hasher = hashers.forFiltering(false, matched);
      return position ->
          filter.apply(newer.parts[position], () -> hasher.apply(newer.parts[position].batch));
    };
  }

  private static void keepFingerprints(
      Side older, Supplier<Function<Batch, Hashes>> hashers, Run run) {
    run.progress().phase("Hashing", older.rows);
    older.forEachPart(
        run,
        () -> {
          Function<Batch, Hashes> hasher = hashers.get();
          Region region = Region.hot(run.allocator());
          return position -> {
            Part part = older.parts[position];
            FingerprintFilter.keep(
                part,
                hasher.apply(part.batch),
                region.allocate((long) FingerprintFilter.BYTES * part.size));
            run.progress().advance(part.size);
          };
        });
  }
}
