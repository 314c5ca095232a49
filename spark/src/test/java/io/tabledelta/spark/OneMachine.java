package io.tabledelta.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.column.Rows;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.ChangeSink;
import io.tabledelta.result.Changes;
import io.tabledelta.result.Summary;
import io.tabledelta.value.Values;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the ordinary engine gives its sinks, as texts to hold Spark's against. */
final class OneMachine implements ChangeSink {
  private final Map<ChangeKind, List<String>> streams = new EnumMap<>(ChangeKind.class);
  private final List<String> cells = new ArrayList<>();

  @Override
  public void accept(Changes changes) {
    add(changes.wholeRows(), streams.computeIfAbsent(changes.kind(), _ -> new ArrayList<>()));
    if (changes.kind().isChanged()) {
      add(changes.changedCells(), cells);
    }
  }

  private static void add(Rows rows, List<String> texts) {
    IntStream.range(0, rows.size())
        .mapToObj(
            row -> Sessions.text(Stream.of(rows.columns()).map(column -> Values.get(column, row))))
        .forEach(texts::add);
  }

  void assertSameRows(Streams onSpark) {
    for (ChangeKind kind : ChangeKind.values()) {
      assertThat(Sessions.texts(onSpark.stream(kind)))
          .as(kind.jsonName())
          .isEqualTo(streams.getOrDefault(kind, List.of()).stream().sorted().toList());
    }
    assertThat(Sessions.texts(onSpark.cells())).isEqualTo(cells.stream().sorted().toList());
  }

  static void assertSameCounts(Summary onSpark, Summary expected) {
    assertThat(onSpark)
        .usingRecursiveComparison()
        .ignoringFields("older.name", "newer.name", "warnings", "time")
        .isEqualTo(expected);
  }
}
