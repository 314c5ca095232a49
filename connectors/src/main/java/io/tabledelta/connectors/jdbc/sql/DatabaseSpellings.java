package io.tabledelta.connectors.jdbc.sql;

import io.tabledelta.column.Field;
import io.tabledelta.connectors.jdbc.sql.ValueQueries.Query;
import io.tabledelta.spi.Spellings;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** Asks a table's database about spellings, in SQL that all dialects share. */
final class DatabaseSpellings implements Spellings {
  /** MariaDB sorts by a prefix, so that a partition may hold values that differ. */
  private static final String FIRST_EQUAL =
      """
      select w.n, w.first_n from (
        select a.n, a.v, first_value(a.n) over (partition by a.v order by a.n) as first_n,
          first_value(a.v) over (partition by a.v order by a.n) as first_v
        from (%s) a) w
      where w.n <> w.first_n and w.v = w.first_v
      """;

  /** So many values are not sent to a table that has no rows. */
  private static final int MANY = 1000;

  private final DatabaseTable table;
  private final WritingDialect dialect;
  private final Relation relation;
  private final ValueQueries queries;

  DatabaseSpellings(DatabaseTable table, WritingDialect dialect, Relation relation) {
    this.table = table;
    this.dialect = dialect;
    this.relation = relation;
    this.queries = dialect.valueQueries(relation);
  }

  /** A dry run also asks about the columns that it would add. */
  private boolean has(Field field) {
    return relation.schema().names().contains(field.name());
  }

  @Override
  public boolean respells(Field field) {
    return has(field) && queries.respells(relation.column(field.name()));
  }

  @Override
  public boolean decidesEquality(Field field) {
    return has(field) && ask(field, queries::decidesEquality);
  }

  @Override
  public boolean checks(Field field) {
    return has(field) && queries.checks(relation.column(field.name()));
  }

  @Override
  public List<String> findRefused(Field field, List<String> values) {
    return values.isEmpty() ? values : ask(field, c -> queries.refused(dialect.session, c, values));
  }

  @Override
  public List<String> asStored(Field field, List<String> values) {
    return values.isEmpty()
        ? values
        : ask(field, c -> queries.asStored(dialect.session, c, values));
  }

  @Override
  public int[] firstEqual(Field field, List<String> values) {
    int[] firsts = IntStream.range(0, values.size()).toArray();
    if (values.size() > 1) {
      ask(field, column -> equalPairs(column, queries.rows(column, values)))
          .forEach(pair -> firsts[pair[0]] = pair[1]);
    }
    return firsts;
  }

  /** Counting is much cheaper than sorting, and mostly shows that no two are equal. */
  private List<int[]> equalPairs(Column column, Query rows) throws SQLException {
    Query repeats =
        rows.within(
            "select count(*) - count(distinct %2$s) from (%1$s) a", queries.hashed(column, "a.v"));
    return repeats.list(dialect.session, row -> row.getLong(1)).getFirst() == 0
        ? List.of()
        : rows.within(FIRST_EQUAL)
            .list(dialect.session, row -> new int[] {row.getInt(1), row.getInt(2)});
  }

  @Override
  public List<String> findEqual(Field field, List<String> values) {
    return ask(
        field,
        c ->
            values.isEmpty() || (values.size() >= MANY && isEmpty())
                ? List.of()
                : among(c, queries.rows(c, values)));
  }

  private boolean isEmpty() throws SQLException {
    return dialect.session.number(
            "select case when exists (select 1 from %s) then 1 else 0 end"
                .formatted(relation.from()))
        == 0;
  }

  @Override
  public List<String> findAmbiguous(Field field) {
    String name = "t." + dialect.quote(field.name());
    String query =
        "select %1$s as v from %2$s group by %1$s having count(distinct %3$s) > 1"
            .formatted(name, relation.from(), queries.exactly(name));
    return ask(field, column -> among(column, new Query(query, List.of())));
  }

  /** The column's spellings of a query's values {@code v}. */
  private List<String> among(Column column, Query values) throws SQLException {
    String name = "t." + dialect.quote(column.name());
    return values
        .within(
            "select min(%2$s) from %3$s where %4$s in (select a.v from (%1$s) a) group by %5$s",
            column.read(name), relation.from(), name, queries.exactly(name))
        .list(dialect.session, row -> row.getString(1));
  }

  private interface Question<T> {
    T about(Column column) throws SQLException;
  }

  private <T> T ask(Field field, Question<T> question) {
    return table.attempt(
        "compare values of \"%s\" in".formatted(field.name()),
        () -> question.about(relation.column(field.name())));
  }
}
