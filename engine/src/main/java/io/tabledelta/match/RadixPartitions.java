package io.tabledelta.match;

import java.util.List;

/** Where one side's {@link RadixEntries} lie, arranged to be read a partition at a time. */
final class RadixPartitions {
  private final long entryBytes;
  private final long[] addresses;

  /** By partition and then by part, the position of the first entry. */
  private final char[][] starts;

  /** For each part, its {@code bounds} are those that writing its entries gave. */
  RadixPartitions(Side side, List<char[]> bounds, RadixEntries layout) {
    this.entryBytes = layout.entryBytes();
    this.addresses = new long[side.parts.length];
    this.starts = new char[layout.partitions() + 1][addresses.length];
    for (int part = 0; part < addresses.length; part++) {
      addresses[part] = side.parts[part].hashes;
      setStarts(part, bounds.get(part));
    }
  }

  private void setStarts(int part, char[] bounds) {
    for (int partition = 0; partition < starts.length; partition++) {
      starts[partition][part] = bounds[partition];
    }
  }

  int parts() {
    return addresses.length;
  }

  /**
   * Lists the addresses of a part's entries in a partition, each with the id of the part's first
   * row, from {@code at} on. Returns where the lists now end.
   */
  int list(int partition, int part, long[] entries, int[] firstIds, int at) {
    int end = at + starts[partition + 1][part] - starts[partition][part];
    long entry = addresses[part] + entryBytes * starts[partition][part];
    for (int i = at; i < end; i++, entry += entryBytes) {
      entries[i] = entry;
      firstIds[i] = Side.id(part, 0);
    }
    return end;
  }
}
