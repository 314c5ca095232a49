package io.tabledelta.bench.data;

/** A generated column. */
public record Column(String name, Content content) {}
