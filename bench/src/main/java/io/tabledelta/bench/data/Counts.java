package io.tabledelta.bench.data;

import java.util.Map;

/** The rows in each stream, and the changed cells of each column that has any. */
public record Counts(
    long added, long changed, long deleted, long unchanged, Map<String, Long> changedCells) {}
