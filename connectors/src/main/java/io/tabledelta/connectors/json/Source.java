package io.tabledelta.connectors.json;

import io.tabledelta.connectors.format.Lines;
import io.tabledelta.connectors.format.ReadOptions;

/** The lines of a file that hold its rows. */
record Source(String name, long start, long end, Lines lines, ReadOptions options) {}
