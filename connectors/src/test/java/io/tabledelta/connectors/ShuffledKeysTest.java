package io.tabledelta.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.Diff;
import io.tabledelta.Internals;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Shuffled tables of so many batches, with keys that are not dense, that a radix join matches them.
 */
class ShuffledKeysTest {
  private static final int ROWS = 16_000;
  private static final int BATCH_ROWS = 16;

  @TempDir private Path folder;
  private final Random random = new Random(3);

  /** Of each hundred keys, one is deleted, one is new and five change. */
  private final List<String> older = rows(0, 99, false);

  private final List<String> newer = rows(1, 100, true);

  @ParameterizedTest
  @CsvSource({
    "false, -1, 1",
    "false, -1, 3",
    "true, -1, 2",
    "false, 0x7FF0000000030000, 2",
    "true, 0x7FF0000000030000, 3"
  })
  void everyRowFindsItsStream(boolean exact, long hashMask, int threads) throws IOException {
    Diff diff = diff(hashMask).threads(threads);

    assertCounts((exact ? diff.exact() : diff).run(), ROWS / 100, ROWS / 100, ROWS / 20);
  }

  @ParameterizedTest
  @CsvSource({"k50, 1, 0", "k50, 0, 1", "k50, 2, 2", "k50, 3, 1", "k0, 1, 0", "k99, 0, 2"})
  void keysThatRepeatAreRefusedOrPaired(String key, int moreOld, int moreNew) throws IOException {
    older.addAll(Collections.nCopies(moreOld, key + ",again"));
    newer.addAll(Collections.nCopies(moreNew, key + ",again"));
    Diff diff = diff(-1);

    assertThatThrownBy(diff::run).hasMessageContaining(key).hasMessageContaining("--duplicates");
    assertCounts(
        diff.duplicates("pair").run(),
        ROWS / 100 + Math.max(0, moreNew - moreOld),
        ROWS / 100 + Math.max(0, moreOld - moreNew),
        ROWS / 20);
  }

  private void assertCounts(Summary summary, long added, long deleted, long changed) {
    assertThat(
            Stream.of(
                    ChangeKind.NEW,
                    ChangeKind.DELETED,
                    ChangeKind.CHANGED_TYPE1,
                    ChangeKind.UNCHANGED)
                .map(summary::count))
        .containsExactly(added, deleted, changed, newer.size() - added - changed);
  }

  private static List<String> rows(int from, int to, boolean isNew) {
    return new ArrayList<>(
        IntStream.range(0, ROWS)
            .filter(key -> key % 100 >= from && key % 100 < to)
            .mapToObj(key -> "k%d,%s%1$d".formatted(key, isNew && key % 20 == 5 ? "w" : "v"))
            .toList());
  }

  private Diff diff(long hashMask) throws IOException {
    Collections.shuffle(newer, random);
    Diff diff = TableDelta.diff(write("old.csv", older), write("new.csv", newer)).key("id");
    return Internals.stress(diff, BATCH_ROWS, hashMask);
  }

  private Table write(String name, List<String> rows) throws IOException {
    Path file =
        Files.write(
            folder.resolve(name), Stream.concat(Stream.of("id,value"), rows.stream()).toList());
    return Tables.open(file.toString());
  }
}
