package io.tabledelta.connectors.jdbc.sqlserver;

import static java.util.stream.Collectors.joining;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import io.tabledelta.column.ColumnType;
import io.tabledelta.column.Field;
import io.tabledelta.column.Field.Trait;
import io.tabledelta.column.Rows;
import io.tabledelta.connectors.jdbc.sql.Catalogue;
import io.tabledelta.connectors.jdbc.sql.Column;
import io.tabledelta.connectors.jdbc.sql.Dialect;
import io.tabledelta.connectors.jdbc.sql.Passwords;
import io.tabledelta.connectors.jdbc.sql.Relation;
import io.tabledelta.connectors.jdbc.sql.Results;
import io.tabledelta.connectors.jdbc.sql.Scan;
import io.tabledelta.connectors.jdbc.sql.Session;
import io.tabledelta.connectors.jdbc.sql.Sql;
import io.tabledelta.connectors.jdbc.sql.TableName;
import io.tabledelta.connectors.jdbc.sql.WritingDialect;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;

/** SQL Server 2016 and later. Turning autocommit off begins its transactions: BEGIN would nest. */
public final class SqlServerDialect extends WritingDialect {
  /** About the largest that an encrypted connection allows. */
  private static final String PACKET_BYTES = "16000";

  private final SqlServerCatalogue catalogue;

  private SqlServerDialect(Connection connection) throws SQLException {
    super(new Session(connection));
    this.catalogue = new SqlServerCatalogue(session, this);
    connection.setAutoCommit(false);
  }

  public static Dialect connect(String url) throws SQLException {
    String lower = url.toLowerCase(Locale.ROOT);
    boolean signsInOtherwise =
        lower.contains("authentication=") || lower.contains("integratedsecurity=true");
    Properties settings =
        signsInOtherwise ? new Properties() : Passwords.fromEnvironment("SQLCMDPASSWORD", url);
    // These would override the URL's own.
    Map.of("packetSize", PACKET_BYTES, "applicationName", "tabledelta")
        .forEach(
            (name, value) -> {
              if (!lower.contains(name.toLowerCase(Locale.ROOT))) {
                settings.setProperty(name, value);
              }
            });
    // Otherwise the driver would send a name in the database's code page.
    settings.setProperty("sendStringParametersAsUnicode", "true");
    Connection connection = new SQLServerDriver().connect(url, settings);
    if (connection == null) {
      throw new SQLException(
          "the URL does not have the form jdbc:sqlserver://host;databaseName=name");
    }
    return new SqlServerDialect(connection);
  }

  @Override
  public String quote(String name) {
    return '[' + name.replace("]", "]]") + ']';
  }

  @Override
  public Catalogue catalogue() throws SQLException {
    return catalogue.tables();
  }

  /** There are no read-only transactions; this one is rolled back on closing. */
  @Override
  protected void beginReading() {}

  @Override
  protected Relation describe(TableName table) throws SQLException {
    return catalogue.describe(table);
  }

  @Override
  protected Relation describe(String query) throws SQLException {
    List<Column> columns = catalogue.describe(query);
    if (columns.isEmpty()) {
      throw new SQLException("the query returns no rows or columns. Write a SELECT");
    }
    return new Relation(null, query, columns);
  }

  @Override
  protected void scan(Scan scan) throws SQLException {
    Results.scanStandard(session, select(scan), scan);
  }

  @Override
  protected void beginWriting() throws SQLException {
    session.execute("set xact_abort on; set nocount on");
  }

  /** A shared lock on the table stops writers but not readers, of which our source may be one. */
  @Override
  protected void lock(TableName table) throws SQLException {
    String name = quote(table);
    List<Integer> outcome =
        session.list(
            "declare @outcome int; exec @outcome = sys.sp_getapplock @Resource = ?, @LockMode = 'Exclusive', @LockOwner = 'Transaction'; select @outcome",
            row -> row.getInt(1),
            "tabledelta " + name.toLowerCase(Locale.ROOT));
    if (outcome.getFirst() < 0) {
      throw new SQLException(
          "sp_getapplock refused its lock with the code %d. Try again"
              .formatted(outcome.getFirst()));
    }
    if (session.number("select count(*) from sys.tables where object_id = object_id(?)", name)
        > 0) {
      session.number("select top 1 1 from " + name + " with (tablock, holdlock)");
    }
  }

  @Override
  protected String columnType(Field field, boolean isIndexed) {
    boolean isRequired = field.is(Trait.PRIMARY_KEY) || field.is(Trait.NOT_NULL);
    return SqlServerTypes.declare(field.type(), isIndexed) + (isRequired ? "" : " null");
  }

  @Override
  protected ColumnType usualDecimal() {
    return Sql.bounded(ColumnType.ANY_DECIMAL);
  }

  @Override
  protected String identityColumn(TableName table) {
    return "bigint identity(1, 1) primary key";
  }

  @Override
  protected String createTemporary(String name, String definitions) throws SQLException {
    session.execute("create table #%s (%s)".formatted(name, definitions));
    return "#" + name;
  }

  @Override
  protected String createTemporaryAs(String name, String query) throws SQLException {
    session.execute("select * into #%s from (%s) q".formatted(name, query));
    return "#" + name;
  }

  @Override
  protected long bulkLoad(String table, List<Column> columns, Iterable<Rows> rows)
      throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setBulkCopyTimeout(0);
    options.setKeepNulls(true);
    options.setTableLock(true);
    BulkRows data = new BulkRows(columns, rows);
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(session.connection())) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(table);
      copy.writeToServer(data);
    }
    data.requireComplete();
    return session.number("select count_big(*) from " + table);
  }

  /** Bulk copy does not promise to number identities in order, and would convert on the client. */
  @Override
  protected boolean loadsDirectly(Relation table, List<Column> columns) {
    return false;
  }

  @Override
  protected long insert(Relation table, List<Column> columns, String query) throws SQLException {
    boolean setsIdentity = columns.stream().anyMatch(column -> column.field().is(Trait.IDENTITY));
    if (setsIdentity) {
      session.execute("set identity_insert " + table.sql() + " on");
    }
    long count = counted("insert into %s (%s) %s".formatted(table.sql(), names(columns), query));
    if (setsIdentity) {
      session.execute("set identity_insert " + table.sql() + " off");
    }
    return count;
  }

  @Override
  protected long update(Relation table, String assignments, String stage, String join)
      throws SQLException {
    return counted(
        "update t set %s from %s join %s s on %s"
            .formatted(assignments, table.from(), stage, join));
  }

  @Override
  protected long delete(Relation table, String condition) throws SQLException {
    return counted("delete t from %s where %s".formatted(table.from(), condition));
  }

  /**
   * Asks for a statement's own count, and reads past whatever its triggers send, errors included.
   */
  private long counted(String sql) throws SQLException {
    long count = -1;
    try (Statement statement = session.statement()) {
      for (boolean isResult =
              statement.execute(sql + "; select rowcount_big() as tabledelta_count");
          isResult || statement.getLargeUpdateCount() != -1;
          isResult = statement.getMoreResults()) {
        ResultSet result = isResult ? statement.getResultSet() : null;
        if (result != null
            && result.getMetaData().getColumnLabel(1).equals("tabledelta_count")
            && result.next()) {
          count = result.getLong(1);
        }
      }
    }
    return count;
  }

  @Override
  protected String among(
      List<String> columns, List<String> values, String stage, String condition) {
    String equal =
        IntStream.range(0, columns.size())
            .mapToObj(c -> columns.get(c) + " = " + values.get(c))
            .collect(joining(" and "));
    return "exists (select 1 from %s s where %s and %s)".formatted(stage, condition, equal);
  }

  @Override
  protected List<String> cascades(TableName table) throws SQLException {
    return catalogue.cascades(table);
  }

  /** The driver's commit does nothing, silently, unless just one transaction is open. */
  @Override
  protected void prepareCommit() throws SQLException {
    long depth = session.number("select @@trancount");
    if (depth != 1) {
      throw new SQLException(
          "%d transactions are open in place of one. Look for a trigger that begins or ends one"
              .formatted(depth));
    }
  }
}
