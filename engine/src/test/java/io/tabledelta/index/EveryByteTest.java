package io.tabledelta.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import io.tabledelta.memory.Memory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The kernels that take whole blocks heed each byte of a cell, and none beside it. */
class EveryByteTest {
  private static final int PAGE = 4096;

  @Test
  void whereverTheCellLiesInItsPage() {
    try (Allocator allocator = new Allocator()) {
      long pageEnd = (allocator.allocate(3 * PAGE).address() + 2 * PAGE) & -PAGE;
      Fingerprints fingerprints = new Fingerprints(new HashKey(1, 1, allocator));
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      for (int length = 0; length <= 100; length++) {
        for (int before : new int[] {1, 9, 15, 16, 500}) {
          cells.clear();
          cells.addView(pageEnd - PAGE + 8, length);
          cells.addView(pageEnd - before, length);
          for (int at = -1; at <= length; at++) {
            Memory.putByte(cells.address(1) + at, (byte) 0x80);
            boolean outside = at < 0 || at == length;
            assertThat(List.of(cells.identical(0, cells, 1), hashAlike(fingerprints, cells)))
                .as("byte %d of %d, %d before a page", at, length, before)
                .containsOnly(outside);
            Memory.putByte(cells.address(1) + at, (byte) 0);
          }
        }
      }
    }
  }

  private static boolean hashAlike(Fingerprints fingerprints, Cells cells) {
    fingerprints.reset(2);
    fingerprints.add(cells, 0);
    return fingerprints.low()[0] == fingerprints.low()[1]
        && fingerprints.high()[0] == fingerprints.high()[1];
  }
}
