package io.tabledelta.connectors.jdbc;

import static java.util.stream.Collectors.joining;

import io.tabledelta.column.Batch;
import io.tabledelta.column.Field;
import io.tabledelta.column.Rows;
import io.tabledelta.column.Schema;
import io.tabledelta.memory.Allocator;
import io.tabledelta.spi.Destination;
import io.tabledelta.spi.Destination.Access;
import io.tabledelta.spi.Edit;
import io.tabledelta.spi.Edit.Action;
import io.tabledelta.spi.Load;
import io.tabledelta.spi.Progress;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.value.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An empty database for each test, and short ways to fill and read it. */
abstract class DatabaseFixture {
  private static final TimeZone USUAL_ZONE = TimeZone.getDefault();

  @TempDir Path folder;
  final Run run = new Run(new Allocator(), 2, 512, Path.of("."), Progress.NONE);
  String base;

  /** Makes an empty database, and returns its location. */
  abstract String newDatabase() throws Exception;

  String url() {
    return base;
  }

  @BeforeEach
  void openDatabase() throws Exception {
    // A zone with a gap and an odd offset shows any time that passes through the JVM's.
    TimeZone.setDefault(TimeZone.getTimeZone("Australia/Lord_Howe"));
    base = newDatabase();
  }

  @AfterEach
  void closeRun() {
    run.close();
    TimeZone.setDefault(USUAL_ZONE);
  }

  void execute(String... statements) {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  Destination table(String fragment) {
    return Databases.table(base, fragment);
  }

  /** A table's rows, sorted, each as its cells between bars. */
  List<String> read(String fragment) {
    try (TableReader reader = table(fragment).open(run)) {
      return lines(reader);
    }
  }

  List<String> lines(TableReader reader) {
    return scan(reader, reader.schema().visibleColumns()).stream()
        .flatMap(rows -> lines(rows).stream())
        .sorted()
        .toList();
  }

  static List<String> lines(Rows rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(
            row ->
                Stream.of(rows.columns())
                    .map(cells -> Values.text(cells, row))
                    .collect(joining("|")))
        .toList();
  }

  List<Rows> scan(TableReader reader, int[] columns) {
    List<Rows> all = new CopyOnWriteArrayList<>();
    List<Split> splits = reader.splits(columns);
    Consumer<Batch> collect =
        batch -> {
          Rows rows = Rows.empty(reader.schema().select(columns), run.allocator());
          batch.read(columns, rows.columns());
          all.add(rows);
        };
    run.workers().forEach(splits.size(), () -> split -> splits.get(split).scan(collect));
    return all;
  }

  List<String> types(String fragment) {
    try (TableReader reader = table(fragment).open(run)) {
      return reader.schema().fields().stream().map(field -> field.type().toString()).toList();
    }
  }

  /** Rows of these fields, from their cells in reading order. */
  Rows rows(List<Field> fields, Object... cells) {
    Rows rows = Rows.empty(new Schema(fields), run.allocator());
    for (int i = 0; i < cells.length; i++) {
      Values.add(rows.column(i % fields.size()), cells[i]);
    }
    return rows;
  }

  static List<Field> fields(Load load, String names) {
    Schema schema = load.schema();
    return Stream.of(names.split(",", -1))
        .filter(name -> !name.isEmpty())
        .map(name -> schema.field(schema.indexOf(name)))
        .toList();
  }

  Edit edit(Load load, Action action, String match, String set, String carry, Object... cells) {
    Rows rows = rows(fields(load, match + "," + set), cells);
    return new Edit(
        action,
        fields(load, match),
        fields(load, set),
        fields(load, carry),
        rows.size(),
        List.of(rows));
  }

  Edit insert(Load load, String columns, Object... cells) {
    return edit(load, Action.INSERT, "", columns, "", cells);
  }

  /** Applies edits to a table, and commits. */
  long[] load(String fragment, Function<Load, List<Edit>> edits) {
    try (Load load = table(fragment).begin(run, Access.WRITE)) {
      long[] counts = load.apply(edits.apply(load));
      load.commit();
      return counts;
    }
  }
}
