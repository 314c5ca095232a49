package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Allocator;
import java.util.function.Function;

/** Makes each thread's {@link RowHasher}, all with one random key. */
final class Hashers {
  private final Comparison comparison;
  private final Allocator allocator;
  private final HashKey key;
  private final boolean fingerprintsAreCheap;

  Hashers(Comparison comparison, Allocator allocator) {
    this.comparison = comparison;
    this.allocator = allocator;
    // Each pair has a second slot, for its stored bytes.
    this.key = HashKey.random(2 * comparison.plan().pairs().size(), allocator);
    this.fingerprintsAreCheap =
        !comparison.settings().exact
            && RowHasher.decodesOnlyKeys(comparison.older(), comparison.newer(), comparison.plan());
  }

  /**
   * Whether rows are best fingerprinted while they are matched. If that would decode more columns,
   * it waits until the order of the rows shows that it is worth it.
   */
  boolean fingerprintsAreCheap() {
    return fingerprintsAreCheap;
  }

  /** Hashes keys, and fingerprints rows if that is cheap. */
  Function<Batch, Hashes> forMatching(boolean isOld) {
    return of(isOld, fingerprintsAreCheap);
  }

  /** Hashes keys, and perhaps fingerprints rows. */
  Function<Batch, Hashes> of(boolean isOld, boolean withFingerprints) {
    RowHasher hasher = hasher(isOld);
    return withFingerprints ? hasher::hash : hasher::hashKeys;
  }

  /** Fingerprints rows, and quickly what both sides store alike. Each must have rows. */
  Function<Batch, Hashes> forFiltering(boolean isOld, Matched matched) {
    Batch older = matched.older().parts[0].batch;
    Batch newer = matched.newer().parts[0].batch;
    return hasher(isOld).withSamples(older, newer, comparison.plan())::hash;
  }

  private RowHasher hasher(boolean isOld) {
    return new RowHasher(
        comparison.older(),
        comparison.newer(),
        isOld,
        comparison.plan(),
        comparison.settings(),
        key,
        allocator);
  }
}
