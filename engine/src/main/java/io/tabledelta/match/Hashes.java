package io.tabledelta.match;

/**
 * For each row of a batch, the hash of its key and the two halves of its fingerprint. The arrays
 * are filled again for the next batch.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Hashes(long[] keys, long[] low, long[] high) {}
