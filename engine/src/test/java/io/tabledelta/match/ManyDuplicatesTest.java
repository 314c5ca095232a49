package io.tabledelta.match;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.Diff;
import io.tabledelta.Internals;
import io.tabledelta.TableDelta;
import io.tabledelta.model.MemoryTable;
import io.tabledelta.model.Observed;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --duplicates pair} with more rows under a key than are sorted whole, or on one thread. */
class ManyDuplicatesTest {
  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({"3000, 0", "3000, 126", "3000, 300", "70000, 3"})
  void everyRowFindsItsEqual(int rows, int sharedLength) {
    List<Map<String, String>> older =
        Stream.generate(() -> Map.of("id", "1", "text", "x".repeat(sharedLength) + word()))
            .limit(rows)
            .toList();
    List<Map<String, String>> newer = new ArrayList<>(older.subList(100, rows));
    Collections.shuffle(newer, random);

    Summary summary =
        TableDelta.diff(table(older), table(newer)).key("id").duplicates("pair").run();

    assertThat(summary.count(ChangeKind.UNCHANGED)).isEqualTo(rows - 100);
    assertThat(summary.count(ChangeKind.DELETED)).isEqualTo(100);
  }

  /** In batches of four rows these are many, and so are first paired by their fingerprints. */
  @ParameterizedTest
  @ValueSource(ints = {3, 30, 3000})
  void fingerprintsChangeNoPair(int distinctAmounts) {
    MemoryTable older = numbered(distinctAmounts);
    MemoryTable newer = numbered(distinctAmounts);
    Diff diff = TableDelta.diff(older, newer).key("id").ignore("line").duplicates("pair");

    Observed few = Observed.of(sink -> diff.run(sink));
    Observed many = Observed.of(sink -> Internals.stress(diff, 4, -1).run(sink));

    assertThat(few.streams().get(ChangeKind.UNCHANGED)).isNotEmpty();
    assertThat(few.cells()).isNotEmpty();
    many.assertAgreesWith(few, "by fingerprints");
  }

  /** The lines tell equal rows apart. An amount has two spellings. */
  private MemoryTable numbered(int distinctAmounts) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (int line = random.nextInt(50); line < 1000; line++) {
      String amount = random.nextInt(distinctAmounts) + (random.nextBoolean() ? ".5" : ".50");
      String text = "w".repeat(1 + random.nextInt(3));
      rows.add(Map.of("id", "" + line % 2, "line", "" + line, "amount", amount, "text", text));
    }
    return MemoryTable.ofText("table", List.of("id", "line", "amount", "text"), rows);
  }

  /** Few letters, so that many words are equal or begin alike. Some bytes have their sign set. */
  private String word() {
    StringBuilder word = new StringBuilder("w");
    random.ints(random.nextInt(12), 0, 3).forEach(letter -> word.append("abñ".charAt(letter)));
    return word.toString();
  }

  private static MemoryTable table(List<Map<String, String>> rows) {
    return MemoryTable.ofText("table", List.of("id", "text"), rows);
  }
}
