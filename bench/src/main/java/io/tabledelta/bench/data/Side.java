package io.tabledelta.bench.data;

/** One table of a pair. */
public enum Side {
  OLD,
  NEW
}
