package io.tabledelta.match;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.Diff;
import io.tabledelta.Internals;
import io.tabledelta.TableDelta;
import io.tabledelta.arrow.ArrowTables;
import io.tabledelta.column.Cells;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** A table, shuffled or not, keeps its values, whether none, some or all of its rows are copied. */
class RowCopiesTest {
  private static final int ROWS = 2000;

  private record Row(long key, String text, Long number) {}

  /** Collects the old rows that have changed or are deleted. */
  private record OldRows(List<Row> read, boolean needsUnchangedRows) implements ChangeSink {
    @Override
    public void accept(Changes changes) {
      read.addAll(changedOldRows(changes));
    }
  }

  @Property(tries = 80, seed = "7")
  void changedRowsAreFoundAndReadBackWhole(@ForAll long seed) {
    Random random = new Random(seed);
    int changedPercent = List.of(1, 7, 60).get(random.nextInt(3));
    boolean isEven = random.nextBoolean();
    List<Row> older = new ArrayList<>();
    List<Row> newer = new ArrayList<>();
    List<Row> changed = new ArrayList<>();
    for (long key = 0; key < ROWS; key++) {
      boolean isTooLong = key == 0 && !isEven;
      int length = isTooLong ? RowCopies.LONGEST_ROW : random.nextInt(isEven ? 4 : 300);
      Row row = new Row(key, text(length, random), number(random));
      older.add(row);
      if (isTooLong || random.nextInt(100) < changedPercent) {
        long bit = 1L << random.nextInt(Long.SIZE);
        changed.add(row);
        newer.add(new Row(key, row.text, row.number == null ? 0 : row.number ^ bit));
      } else {
        newer.add(row);
      }
    }
    List<Row> deleted = List.copyOf(older.subList(500, 505));
    newer.subList(500, 505).clear();
    changed.removeAll(deleted);
    if (random.nextBoolean()) {
      Collections.shuffle(newer, random);
    }

    try (BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot left = vectors(older, allocator);
        VectorSchemaRoot right = vectors(newer, allocator)) {
      Diff diff =
          Internals.stress(
              TableDelta.diff(ArrowTables.of(left), ArrowTables.of(right)).key("key"), 50, -1);
      List<Row> read = new ArrayList<>();
      diff.run(new OldRows(read, random.nextBoolean()));

      assertThat(read)
          .containsExactlyInAnyOrderElementsOf(
              Stream.concat(changed.stream(), deleted.stream()).toList());
      assertThat(diff.run().columns())
          .extracting(Summary.Column::changed)
          .containsExactly(0L, (long) changed.size());
    }
  }

  private static String text(int length, Random random) {
    StringBuilder text = new StringBuilder();
    random.ints(length, 'a', 'z').forEach(text::appendCodePoint);
    return text.toString();
  }

  /** Of any width and either sign. */
  private static Long number(Random random) {
    return random.nextInt(10) == 0 ? null : random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private static List<Row> changedOldRows(Changes changes) {
    Cells[] cells = changes.oldCells(0, 1, 2);
    return IntStream.range(0, changes.kind() == ChangeKind.UNCHANGED ? 0 : changes.size())
        .mapToObj(
            row ->
                new Row(
                    cells[0].word(row),
                    cells[1].string(row),
                    cells[2].isNull(row) ? null : cells[2].word(row)))
        .toList();
  }

  private static VectorSchemaRoot vectors(List<Row> rows, BufferAllocator allocator) {
    BigIntVector keys = new BigIntVector("key", allocator);
    VarCharVector texts = new VarCharVector("text", allocator);
    BigIntVector numbers = new BigIntVector("number", allocator);
    for (int i = 0; i < rows.size(); i++) {
      keys.setSafe(i, rows.get(i).key);
      texts.setSafe(i, rows.get(i).text.getBytes(UTF_8));
      if (rows.get(i).number != null) {
        numbers.setSafe(i, rows.get(i).number);
      }
    }
    VectorSchemaRoot root = VectorSchemaRoot.of(keys, texts, numbers);
    root.setRowCount(rows.size());
    return root;
  }
}
