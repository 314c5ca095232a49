package io.tabledelta.bench.data;

/** A SplitMix64 stream that can jump to any cell, so that rows can be made in any order. */
final class Dice {
  private static final long SEED = 20_240_131;
  private static final long STEP = 0x9E3779B97F4A7C15L;

  private long state;

  /** Moves to the numbers that belong to this row, column and attempt alone. */
  Dice at(long row, int column, int attempt) {
    state = mix(mix(SEED + row * STEP) + ((long) column << 32) + attempt);
    return this;
  }

  long next() {
    state += STEP;
    return mix(state);
  }

  int below(int bound) {
    return (int) (((next() >>> 32) * bound) >>> 32);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  /** One of the words, the early ones more often, as with real names and places. */
  byte[] pick(byte[][] words) {
    int first = below(words.length);
    return words[Math.min(first, below(words.length))];
  }

  /** A bijection, so distinct rows give distinct results. */
  static long mix(long bits) {
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
