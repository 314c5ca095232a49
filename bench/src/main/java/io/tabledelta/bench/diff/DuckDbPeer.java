package io.tabledelta.bench.diff;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The peer's process: runs each argument as SQL, and prints the last one's single value. */
public final class DuckDbPeer {
  private DuckDbPeer() {}

  public static void main(String[] statements) {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (int index = 0; index < statements.length - 1; index++) {
        statement.execute(statements[index]);
      }
      try (ResultSet answer = statement.executeQuery(statements[statements.length - 1])) {
        answer.next();
        System.out.println(answer.getString(1));
      }
    } catch (SQLException failure) {
      System.err.println(failure.getMessage());
      System.exit(2);
    }
  }
}
