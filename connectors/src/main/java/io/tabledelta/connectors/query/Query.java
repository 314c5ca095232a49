package io.tabledelta.connectors.query;

import io.tabledelta.arrow.ArrowRows;
import io.tabledelta.bind.TypedColumns;
import io.tabledelta.column.Names;
import io.tabledelta.column.Schema;
import io.tabledelta.connectors.jdbc.duckdb.Sandbox;
import io.tabledelta.scan.Input;
import io.tabledelta.spi.Run;
import io.tabledelta.spi.Split;
import io.tabledelta.spi.TableReader;
import io.tabledelta.spi.Workers;
import io.tabledelta.value.Doubt;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One query, in a database of its own, on its way to an answer. */
final class Query implements AutoCloseable {
  private final String name;
  private final String sql;
  private final TableReader file;
  private final Run run;
  private @Nullable Sandbox database;

  Query(String name, String sql, TableReader file, Run run) {
    this.name = name;
    this.sql = sql;
    this.file = file;
    this.run = run;
  }

  private Sandbox database() {
    if (database == null) {
      database = new Sandbox(name, run);
    }
    return database;
  }

  private Mentions mentions() {
    return new Mentions(database().parse(sql));
  }

  /** A guess at the columns that are used, which needs no database. */
  private int[] spelledColumns() {
    Schema schema = file.schema();
    Set<String> words =
        Stream.of(sql.split("[^\\p{L}\\d_]+")).map(Names::fold).collect(Collectors.toSet());
    return IntStream.range(0, schema.size())
        .filter(c -> words.contains(Names.fold(schema.field(c).name())))
        .toArray();
  }

  /** Looks below the first row for the query's columns, if that names none of them. */
  void findHeader() {
    if (spelledColumns().length == 0) {
      file.expect(List.of(), mentions().names());
    }
  }

  /** The result, which is valid until this is closed. */
  TableReader answer() {
    return answer(file::splits, false);
  }

  /** The same over these splits, whose rows also have {@link TypedRows#ROW_ID}. */
  TableReader answerWithIds(List<Split> splits) {
    return answer(_ -> splits, true);
  }

  private TableReader answer(Function<int[], List<Split>> splits, boolean hasIds) {
    Input input = new Input(name, file, run);
    // While DuckDB starts, Arrow does too, and the likely columns get profiles that the input
    // keeps.
    Mentions mentions =
        Workers.beside(
            () -> {
              ArrowRows.schema(Schema.of());
              TypedColumns.profile(input, spelledColumns(), run);
            },
            this::mentions);
    int[] columns = mentions.columns(file.schema());
    TypedColumns typed = new TypedColumns(input, columns, Sandbox.DIGITS, run);
    List<String> notes = typed.doubts().stream().map(Query::note).distinct().toList();
    notes.forEach(run::warn);
    String hint =
        notes.isEmpty()
            ? "The file is the table t, with the columns "
                + String.join(", ", file.schema().names())
            : String.join(" ", notes);
    try (TypedRows rows =
        new TypedRows(typed, splits.apply(columns), file.estimatedRows(), hasIds, run)) {
      return database().answer(sql, rows.schema(), () -> rows, mentions.scansOnce(), hint);
    }
  }

  private static String note(Doubt doubt) {
    return ("Column \"%s\" of %s is text to SQL, since its values could mean two things."
            + " Say how to read it with --date-format or --decimal, or cast it.")
        .formatted(doubt.column(), doubt.place());
  }

  @Override
  public void close() {
    if (database != null) {
      database.close();
    }
  }
}
