package io.tabledelta.connectors.jdbc;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariaDbTest extends MySqlFamilyContract {
  @Override
  String newDatabase() throws Exception {
    return Servers.newDatabase("mariadb");
  }

  @ParameterizedTest
  @CsvSource({"uuid, 00112233-4455-1677-8899-aabbccddeeff", "inet6, ::1"})
  void itsOwnTypesComeBackExactly(String type, String value) {
    assertRoundTrip(type, "'" + value + "'", value);
  }
}
