package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.connectors.location.Location;
import io.tabledelta.error.TableDeltaException;
import io.tabledelta.spi.Run;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jdbc:postgresql://h/db?user=me&password=s3#cr;et&ssl=true#t | jdbc:postgresql://h/db?user=me&password=***&ssl=true#t
      jdbc:postgresql://h/db?PASSWORD=se#cret#public.t            | jdbc:postgresql://h/db?PASSWORD=***#public.t
      jdbc:postgresql://h/db?sslpassword=a b                      | jdbc:postgresql://h/db?sslpassword=***
      jdbc:postgresql://me:p@ss/w@h:5432/db#t                     | jdbc:postgresql://me:***@h:5432/db#t
      jdbc:postgresql://h:5432/db?user=me@corp#@q.sql             | jdbc:postgresql://h:5432/db?user=me@corp#@q.sql
      jdbc:sqlserver://h;password={a;b}}#c};encrypt=true#dbo.t    | jdbc:sqlserver://h;password=***;encrypt=true#dbo.t
      jdbc:sqlserver://h; Password = a&b;user=me                  | jdbc:sqlserver://h; Password = ***;user=me
      jdbc:sqlserver://h;accessToken=abc#t                        | jdbc:sqlserver://h;accessToken=***#t
      jdbc:mysql://address=(host=h)(password=abc)/db              | jdbc:mysql://address=(host=h)(password=***)/db
      jdbc:db2://h:50000/db:password=abc;                         | jdbc:db2://h:50000/db:password=***;
      jdbc:oracle:thin:me/abc@h:1521/db                           | jdbc:oracle:thin:me/***@h:1521/db
      warehouse.db#(select * from t where key=1)                  | warehouse.db#(select * from t where key=1)
      a.duckdb#(from scan('host=h password=abc user=me'))         | a.duckdb#(from scan('host=h password=*** user=me'))
      """)
  void passwordsAreHidden(String text, String expected) {
    assertThat(Databases.redact(text)).isEqualTo(expected);
  }

  /** The drivers refuse these before they connect, and some quote them. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://localhost:none/db?password=t0p#secret",
        "jdbc:mariadb://localhost:none/db?password=t0p#secret",
        "jdbc:mariadb://me:t0psecret@localhost/db",
        "jdbc:sqlserver://localhost;password={t0p;secret",
        "jdbc:unheard://localhost/db?password=t0psecret"
      })
  void aMalformedUrlIsNotRepeated(String url) {
    try (Run run = Run.withDefaults()) {
      assertThatThrownBy(() -> Databases.table(url, "t").open(run))
          .isInstanceOf(TableDeltaException.class)
          .satisfies(e -> assertThat(Throwables.getStackTrace(e)).doesNotContain("t0p", "secret"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t", "\"a#b\"", "dbo.[a#b]", "(select '#' from t)"})
  void aHashInAPasswordIsNotTakenForTheTables(String fragment) {
    Location location = Location.parse("jdbc:sqlserver://h;password=t0p#se#cret#" + fragment);
    assertThat(location.fragment()).isEqualTo(fragment);
    assertThat(location).hasToString("jdbc:sqlserver://h;password=***#" + fragment);
  }
}
