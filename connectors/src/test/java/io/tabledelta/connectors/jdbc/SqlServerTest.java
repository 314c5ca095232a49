package io.tabledelta.connectors.jdbc;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shared suite on a real SQL Server, whose login may create and drop databases. */
@EnabledIfEnvironmentVariable(named = SqlServerTest.URL_VARIABLE, matches = "jdbc:sqlserver:.*")
class SqlServerTest extends ServerDatabaseContract {
  static final String URL_VARIABLE = "TABLEDELTA_TEST_SQLSERVER";

  private final String database = "tabledelta_test_" + Long.toHexString(System.nanoTime());

  @Override
  String newDatabase() {
    base = System.getenv(URL_VARIABLE);
    execute("create database " + database);
    return base + ";databaseName=" + database;
  }

  @AfterEach
  void dropDatabase() {
    base = System.getenv(URL_VARIABLE);
    execute(
        "alter database " + database + " set single_user with rollback immediate",
        "drop database " + database);
  }

  @Override
  String textIgnoringCase() {
    return "varchar(9) collate Latin1_General_CI_AS";
  }

  @Override
  String generatedAs(String expression) {
    return "as (" + expression + ")";
  }

  @Override
  String timestamp() {
    return "datetime2";
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      tinyint           | 255                              | 255
      money             | -922337203685477.5808            | -922337203685477.5808
      datetime          | '1753-01-01T23:59:59.997'        | 1753-01-01 23:59:59.997
      smalldatetime     | '2079-06-06T23:59:00'            | 2079-06-06 23:59:00
      datetime2(7)      | '9999-12-31T23:59:59.9999999'    | 9999-12-31 23:59:59.999999900
      datetimeoffset(3) | '2024-06-01T14:00:00.001+02:00'  | 2024-06-01 12:00:00.001Z
      char(4)           | 'k9'                             | k9
      ntext             | N'Łódź'                          | Łódź
      xml               | '<a>1</a>'                       | <a>1</a>
      hierarchyid       | '/1/'                            | 0x58
      """)
  void typesComeBackExactly(String type, String literal, String expected) {
    assertRoundTrip(type, literal, expected);
  }
}
