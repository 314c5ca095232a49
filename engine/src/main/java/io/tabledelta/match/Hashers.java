package io.tabledelta.match;

import io.tabledelta.column.Batch;
import io.tabledelta.index.HashKey;
import io.tabledelta.memory.Allocator;
import java.util.function.Function;

/** Makes each thread's {@link RowHasher}, all with one random key. */
final class Hashers {
  private final Comparison.Order order;
  private final Allocator allocator;
  private final HashKey key;
  private final boolean fingerprintsAreCheap;

  Hashers(Comparison.Order order, Allocator allocator) {
    this.order = order;
    this.allocator = allocator;
    this.key = HashKey.random(order.plan().pairs().size(), allocator);
    this.fingerprintsAreCheap =
        !order.settings().exact
            && RowHasher.decodesOnlyKeys(order.older(), order.newer(), order.plan());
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
    return fingerprintsAreCheap ? whole(isOld) : hasher(isOld)::hashKeys;
  }

  /** Hashes keys and fingerprints rows. */
  Function<Batch, Hashes> whole(boolean isOld) {
    return hasher(isOld)::hash;
  }

  private RowHasher hasher(boolean isOld) {
    return new RowHasher(
        order.older(), order.newer(), isOld, order.plan(), order.settings(), key, allocator);
  }
}
