package io.tabledelta.connectors.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.Diff;
import io.tabledelta.Internals;
import io.tabledelta.TableDelta;
import io.tabledelta.column.Cells;
import io.tabledelta.connectors.format.BinaryFixtures;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Summary;
import io.tabledelta.spi.Table;
import io.tabledelta.value.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that are copied and compared as they are stored still reach a sink as their cells. */
class SpelledColumnsTest {
  private static final int ROWS = 3000;
  private static final int BATCH_ROWS = 50;

  @TempDir private Path folder;

  private record ChangedRows(List<List<String>> older, List<List<String>> newer)
      implements ChangeSink {
    @Override
    public void accept(Changes changes) {
      if (changes.kind() == ChangeKind.CHANGED_TYPE1) {
        older.addAll(rows(changes.oldCells(0, 1, 2, 3, 4, 5)));
        newer.addAll(rows(changes.newCells(0, 1, 2, 3, 4, 5)));
      }
    }

    @Override
    public boolean needsUnchangedRows() {
      return false;
    }

    private static List<List<String>> rows(Cells[] columns) {
      return IntStream.range(0, columns[0].size())
          .mapToObj(row -> Stream.of(columns).map(cells -> Values.text(cells, row)).toList())
          .toList();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "4, i, 0",
    "4, hash(i), 0",
    "4, hash(i), 100",
    "25, i, 100",
    "25, hash(i), 0",
    "25, hash(i), 100",
    "1000, hash(i), 0"
  })
  void changedRowsAreReadBackWhole(int changedIn, String order, int dictionarySize)
      throws SQLException {
    Table older = write("old", 0, changedIn, "i", dictionarySize);
    Table newer = write("new", 1, changedIn, order, dictionarySize);
    List<List<String>> oldRows = rows(older);
    List<List<String>> newRows = rows(newer);
    Diff diff = Internals.stress(TableDelta.diff(older, newer).key("k"), BATCH_ROWS, -1);
    ChangedRows changed = new ChangedRows(new ArrayList<>(), new ArrayList<>());
    long each = ROWS / changedIn;

    assertThat(diff.run(changed).columns())
        .extracting(Summary.Column::changed)
        .containsExactly(each, each, each, each, 0L);
    assertThat(changed.newer)
        .isEqualTo(newRows.stream().filter(r -> !oldRows.contains(r)).toList());
    assertThat(changed.older)
        .containsExactlyInAnyOrderElementsOf(
            oldRows.stream().filter(r -> !newRows.contains(r)).toList());
  }

  /** Of every {@code changedIn} rows, one changes in each of a, b and c. */
  private Table write(String name, int change, int changedIn, String order, int dictionarySize)
      throws SQLException {
    Path file = folder.resolve(name + ".parquet");
    String query =
        """
        copy (select md5(i::text)::uuid k, md5(a::text)::uuid id, (b / 8)::decimal(38, 3) wide,
            if(c is null, null, {n: c, tags: ['x', c::text]}) nested,
            md5(coalesce(a, -1)::text)::uuid never_null, null::uuid always_null
          from (select i, nullif((i + %2$d * (i %% %3$d = 0)::int) %% 50, 7) a,
              nullif((i + %2$d * (i %% %3$d = 1)::int) %% 50, 9) b,
              nullif((i + %2$d * (i %% %3$d = 2)::int) %% 50, 11) c
            from range(%1$d) t(i))
          order by %4$s) to '%5$s' (dictionary_size_limit %6$d)
        """
            .formatted(ROWS, change, changedIn, order, file, dictionarySize);
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      statement.execute(query);
    }
    return ParquetFiles.table(file);
  }

  private static List<List<String>> rows(Table table) {
    List<List<String>> columns = BinaryFixtures.columns(table, BATCH_ROWS);
    return IntStream.range(0, ROWS)
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .toList();
  }
}
