package io.tabledelta.column;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.memory.Allocator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ShortTextCacheTest {
  private static final int LOOKUPS = 200_000;

  @Test
  void givesBackOnlyTheAnswerForTheSameTwoTexts() {
    Random random = new Random(3);
    int hits = 0;
    try (Allocator allocator = new Allocator()) {
      ShortTextCache cache = new ShortTextCache(allocator);
      Cells left = new Cells(ColumnType.TEXT, allocator);
      Cells right = new Cells(ColumnType.TEXT, allocator);
      for (int row = 0; row < LOOKUPS; row++) {
        left.addString(text(random));
        right.addString(text(random));
        int answer =
            1
                + Math.floorMod(
                    List.of(left.string(row), right.string(row)).toString().hashCode(), 255);
        int found = cache.find(left, right, row);
        if (found != ShortTextCache.MISS) {
          assertThat(found).isEqualTo(answer);
          hits++;
        } else if (random.nextInt(10) > 0) {
          cache.put(answer);
        }
      }
    }
    assertThat(hits).isGreaterThan(LOOKUPS / 4);
  }

  /** Texts that differ in one byte, or only in how many NULs they have. */
  private static String text(Random random) {
    char[] text = new char[random.nextInt(17)];
    if (text.length > 0) {
      text[random.nextInt(text.length)] = (char) random.nextInt(2);
    }
    return new String(text);
  }
}
