package io.tabledelta.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Cells;
import io.tabledelta.column.ColumnType;
import io.tabledelta.memory.Allocator;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
  @Test
  void codesGiveTheFingerprintsOfTheirCells() {
    try (Allocator allocator = new Allocator()) {
      HashKey key = HashKey.random(2, allocator);
      int[] codes = {2, 0, 3, 1, 2};
      Cells entries = new Cells(ColumnType.TEXT, allocator);
      entries.addString("");
      entries.addString("short");
      entries.addString("longer than one block of the hash");
      entries.addNull();
      Cells ids = new Cells(ColumnType.BIGINT, allocator);
      Cells cells = new Cells(ColumnType.TEXT, allocator);
      for (int code : codes) {
        ids.addWord(ids.size());
        cells.addView(entries, code);
      }
      Fingerprints dictionary = of(entries, 1, key);
      Fingerprints coded = of(ids, 0, key);
      coded.addCoded(codes, dictionary.terms());
      Fingerprints plain = of(ids, 0, key);
      plain.add(cells, 1);
      assertThat(coded.terms()).isEqualTo(plain.terms());
      assertThat(Arrays.copyOf(coded.low(), codes.length)).doesNotHaveDuplicates();
    }
  }

  private static Fingerprints of(Cells cells, int slot, HashKey key) {
    Fingerprints fingerprints = new Fingerprints(key);
    fingerprints.reset(cells.size());
    fingerprints.add(cells, slot);
    return fingerprints;
  }
}
