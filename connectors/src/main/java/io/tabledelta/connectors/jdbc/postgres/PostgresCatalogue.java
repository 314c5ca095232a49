package io.tabledelta.connectors.jdbc.postgres;

import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Domain;
import io.tabledelta.column.Kind;
import io.tabledelta.connectors.jdbc.sql.Catalogue;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Column.Equality;
import io.tabledelta.connectors.jdbc.sql.Dialect;
import io.tabledelta.connectors.jdbc.sql.Domains;
import io.tabledelta.connectors.jdbc.sql.Relation;
import io.tabledelta.connectors.jdbc.sql.Session;
import io.tabledelta.connectors.jdbc.sql.TableName;
import java.nio.charset.Charset;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what PostgreSQL knows of its tables. */
final class PostgresCatalogue {
  /** A domain, however deeply nested, has the output function of its base type. */
  private static final String COLUMNS =
      """
      select a.attname, format_type(a.atttypid, -1),
        (select quote_ident(n.nspname) || '.' || quote_ident(c.collname)
          from pg_collation c join pg_namespace n on n.oid = c.collnamespace
          where c.oid = a.attcollation),
        (select proname = 'citextout' from pg_proc where oid = y.typoutput)
          or exists (select from pg_collation c where c.oid = a.attcollation and not c.collisdeterministic),
        (select array_agg(e.enumlabel::text order by e.enumsortorder) from pg_enum e where e.enumtypid = y.oid),
        a.attnotnull or y.typnotnull,
        exists (select from pg_constraint k
          where k.conrelid = a.attrelid and k.contype = 'p' and a.attnum = any (k.conkey)),
        exists (select from pg_index i where i.indrelid = a.attrelid and i.indisunique
          and i.indnkeyatts = 1 and i.indkey[0] = a.attnum and i.indpred is null),
        a.attidentity <> '' or coalesce(pg_get_expr(d.adbin, d.adrelid) like 'nextval(%', false),
        (a.atthasdef or y.typdefault is not null) and a.attgenerated = '',
        a.attgenerated <> ''
      from pg_attribute a join pg_type y on y.oid = a.atttypid
        left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
      where a.attrelid = ?::regclass and a.attnum > 0 and not a.attisdropped order by a.attnum
      """;

  /** A table and all that inherit from it or are its partitions, which a write reaches too. */
  private static final String PARTS =
      """
      with recursive parts (part) as (
        select to_regclass(?)::oid union select inhrelid from pg_inherits join parts on inhparent = part)
      """;

  /** Up to this size a table is searched for NaN in narrow decimals before it is read. */
  private static final long SEARCHED_BYTES = 32 << 20;

  private final Session session;
  private final Dialect dialect;

  PostgresCatalogue(Session session, Dialect dialect) {
    this.session = session;
    this.dialect = dialect;
  }

  Catalogue tables() throws SQLException {
    return new Catalogue(
        session.list(
            """
            select n.nspname, c.relname, c.relkind in ('v', 'm')
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'f', 'v', 'm') and n.nspname !~ '^(pg_|information_schema$)'
            """,
            row ->
                new Catalogue.Entry(
                    new TableName(row.getString(1), row.getString(2)), row.getBoolean(3))),
        session.strings("select unnest(current_schemas(false))"));
  }

  Relation describe(String query) throws SQLException {
    return allowingNaN(describe(null, query));
  }

  private Relation describe(@Nullable TableName table, String sql) throws SQLException {
    Relation relation = new Relation(table, sql, List.of());
    return relation.with(
        session.columns("select * from " + relation.from() + " limit 0", PostgresTypes::column));
  }

  Relation describe(TableName table) throws SQLException {
    Relation plain = describe(table, dialect.quote(table));
    Domain text = textDomain();
    Relation relation =
        plain.with(session.list(COLUMNS, row -> refine(plain, row, text), plain.sql()));
    if (!is(plain.sql(), "relkind in ('r', 'p')")) {
      return allowingNaN(relation);
    }
    relation =
        allowingNaN(relation).withRowId(PostgresTypes.plain("ctid", ColumnType.BIGINT, "tid"));
    return is(plain.sql(), "relhassubclass")
        ? relation.withRowId(PostgresTypes.plain("tableoid", ColumnType.integer(32), "oid"))
        : relation;
  }

  private Column refine(Relation table, ResultSet row, Domain text) throws SQLException {
    Column column = table.column(row.getString(1)).withUsualTraits(row, 6);
    if (column.isConverted()) {
      column = column.converted(column.reading(), "%s::" + row.getString(2));
    }
    if (row.getString(3) != null) {
      column = column.stagedAs(column.stagedType() + " collate " + row.getString(3));
    }
    if (row.getBoolean(4)) {
      column = dialect.probeCollation(table, column).with(Equality.LOOSE);
    }
    if (row.getArray(5) != null) {
      List<String> labels = List.of((String[]) row.getArray(5).getArray());
      return column.with(ColumnType.TEXT).with(Domains.oneOf(labels)).with(Equality.EXACT);
    }
    if (!column.typeName().matches("text|bpchar|jsonb?")) {
      return column;
    }
    Domain own = column.field().domain();
    return column.with(own.equals(Domain.ALL) ? text : Domains.both(own, text));
  }

  /** A column that is yet to be made with this type. */
  Column planned(String name, String type) throws SQLException {
    Column column =
        describe(null, "select null::%s as %s".formatted(type, dialect.quote(name)))
            .columns()
            .getFirst();
    return column.typeName().matches("text|json") ? column.with(textDomain()) : column;
  }

  private Domain textDomain() throws SQLException {
    String encoding = session.strings("show server_encoding").getFirst().replace("WIN", "windows-");
    return encoding.equals("UTF8") || !Charset.isSupported(encoding)
        ? TextWithoutNul.DOMAIN
        : Domains.both(
            TextWithoutNul.DOMAIN, Domains.encodable(Charset.forName(encoding), Long.MAX_VALUE));
  }

  /** Widens the decimals that may hold NaN, for which a word has no room. */
  private Relation allowingNaN(Relation table) throws SQLException {
    boolean isStored =
        table.table() != null && is(table.sql(), "relkind in ('r', 'm') and not relhassubclass");
    if (isStored && bytes(table) > SEARCHED_BYTES) {
      return table;
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      String search =
          "select 1 from %s where %s = 'NaN' limit 1"
              .formatted(table.sql(), dialect.quote(column.name()));
      boolean hasNaN =
          column.type().kind() == Kind.DECIMAL
              && column.type().isWord()
              && (!isStored || session.number(search) > 0);
      columns.add(hasNaN ? PostgresTypes.widened(column) : column);
    }
    return table.with(columns);
  }

  long bytes(Relation table) throws SQLException {
    return session.number("select pg_relation_size(?::regclass)", table.sql());
  }

  /** Whether a table exists, and its row of pg_class meets a condition. */
  boolean is(String table, String condition) throws SQLException {
    return session.number(
            "select 1 from pg_class where oid = to_regclass(?) and (" + condition + ")", table)
        > 0;
  }

  boolean hasForeignPart(TableName table) throws SQLException {
    return session.number(
            PARTS + "select 1 from pg_class join parts on oid = part where relkind = 'f'",
            dialect.quote(table))
        > 0;
  }

  List<String> cascades(TableName table) throws SQLException {
    return session.strings(
        PARTS
            + """
        select distinct conrelid::regclass::text from pg_constraint join parts on confrelid = part
        where confdeltype in ('c', 'n', 'd')
        """,
        dialect.quote(table));
  }
}
