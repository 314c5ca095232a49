package io.tabledelta.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.binary.Bytes;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunsTest {
  /** Two whole groups of eight, and some of a third. */
  private static final int COUNT = 21;

  /** Packs the values as one run whose padding is all ones, and unpacks them. */
  private static int[] roundTrip(int[] values, int bits, int limit) {
    BitSet packed = new BitSet();
    for (int bit = 0; bit < 24 * bits; bit++) {
      packed.set(bit, bit >= COUNT * bits || (values[bit / bits] >> (bit % bits) & 1) == 1);
    }
    byte[] bytes = Arrays.copyOf(packed.toByteArray(), 3 * bits);
    try (Allocator allocator = new Allocator()) {
      long from = allocator.allocate(128).address();
      long to = allocator.allocate(128).address();
      Memory.putByte(from, (byte) (3 << 1 | 1));
      Memory.copy(bytes, 0, from + 1, bytes.length);
      Runs runs = new Runs(new Bytes(from, bytes.length + 1L), bits);
      runs.unpack(COUNT, limit, to);
      return IntStream.range(0, COUNT)
          .map(i -> (int) Memory.getPrefix(to + (long) runs.width() * i, runs.width()))
          .toArray();
    }
  }

  @Test
  void unpacksEveryBitWidth() {
    for (int bits = 0; bits <= 32; bits++) {
      int limit = (int) Math.min(1L << bits, Integer.MAX_VALUE);
      int[] values = new Random(bits).ints(COUNT, 0, limit).toArray();
      values[bits % COUNT] = limit - 1;
      assertThat(roundTrip(values, bits, limit)).as("%d bits", bits).isEqualTo(values);
      assertThat(roundTrip(values, bits, Integer.MAX_VALUE)).isEqualTo(values);
    }
  }

  @Test
  void refusesAValueAtTheLimitWhereverItLies() {
    for (int bits : new int[] {0, 1, 5, 8, 9, 16, 17}) {
      for (int limit : new int[] {0, (1 << bits) / 2, (1 << bits) - 1}) {
        for (int at = 0; at < COUNT; at++) {
          int[] values = new int[COUNT];
          Arrays.fill(values, Math.max(0, limit - 1));
          if (limit > 0) {
            assertThat(roundTrip(values, bits, limit)).isEqualTo(values);
          }
          values[at] = limit;
          assertThatThrownBy(() -> roundTrip(values, bits, limit)).hasMessageContaining("range");
        }
      }
    }
  }
}
