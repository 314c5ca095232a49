package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MariaDbTest extends MySqlFamilyContract {
  @Override
  String newDatabase() throws Exception {
    return Servers.newDatabase("mariadb");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sslMode=REQUIRED",
        "useSSL=true",
        "requireSSL=true",
        "verifyServerCertificate=true"
      })
  void aMySqlUrlGoesUnencryptedOnlyIfItDoesNotAskOtherwise(String setting) {
    assumeTrue(read("(select @@have_ssl = 'YES')").equals(List.of("0")), "this server encrypts");
    base = base.replace("jdbc:mariadb:", "jdbc:mysql:");
    assertThat(read("(select 1)")).containsExactly("1");
    base += "&" + setting;
    assertThatThrownBy(() -> read("(select 1)")).hasMessageContaining("ssl not enabled");
  }

  @ParameterizedTest
  @CsvSource({"uuid, 00112233-4455-1677-8899-aabbccddeeff", "inet6, ::1"})
  void itsOwnTypesComeBackExactly(String type, String value) {
    assertRoundTrip(type, "'" + value + "'", value);
  }
}
