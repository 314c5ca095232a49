/** Benchmarks inside a warm JVM, which {@code bin/benchmark jmh} runs. */
@NullMarked
package io.tabledelta.bench.jmh;

import org.jspecify.annotations.NullMarked;
