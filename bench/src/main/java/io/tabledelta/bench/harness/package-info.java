/** Times whole processes side by side, checks their answers and prints the ratios. */
@NullMarked
package io.tabledelta.bench.harness;

import org.jspecify.annotations.NullMarked;
