package io.tabledelta.connectors.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shared suite on a real MySQL. See {@link Servers}. */
@EnabledIfEnvironmentVariable(named = "TABLEDELTA_TEST_MYSQL", matches = ".+")
class MySqlTest extends MySqlFamilyContract {

  @Override
  String newDatabase() throws Exception {
    return Servers.newDatabase("mysql");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&sslMode=PREFERRED", "&sslMode=REQUIRED"})
  void aFirstSignInWorksAndIsEncrypted(String setting) {
    execute("flush privileges");
    base = asMySql(base) + setting;
    assertThat(
            read(
                "(select variable_value from performance_schema.session_status where variable_name = 'Ssl_version')"))
        .singleElement()
        .asString()
        .startsWith("TLS");
  }

  @Test
  void aFirstSignInWithoutEncryptionNamesTheRemedy() {
    execute("flush privileges");
    base = asMySql(base) + "&sslMode=DISABLED";
    assertThatThrownBy(() -> read("(select 1)")).hasMessageContaining("Add sslMode=trust");
  }

  @Test
  void loadsWhereEveryTableNeedsAPrimaryKey() throws IOException {
    base += "&sessionVariables=sql_require_primary_key=1";
    execute(
        "create table d (sk serial primary key, k int, v int, note text, is_current boolean)",
        "insert into d values (1, 1, 1, 'carried', true)");
    TableDelta.merge(csv("k,v", "1,2"), table("d")).key("k").type2("v").run();
    assertThat(read("d")).containsExactly("1|1|1|carried|false", "2|1|2|carried|true");
  }

  @Test
  void aNumberThatItsJsonWouldRoundIsABadRow() throws IOException {
    execute("create table d (k int primary key, v json)");
    Merge exact = TableDelta.merge(csv("k;v", "1;[2.50, 18446744073709551615]"), table("d"));
    exact.run();
    assertThat(exact.run().written()).isEqualTo(NOTHING);
    assertThatThrownBy(TableDelta.merge(csv("k,v", "1,[1.00000000000000000001]"), table("d"))::run)
        .hasMessageContainingAll("line 2", "would round");
  }

  @Test
  void aVectorIsReadAndWrittenAsItsBytes() {
    assumeTrue(read("(select version() not like '8.%')").equals(List.of("1")), "MySQL 8 has none");
    execute(
        "create table places (k int primary key, v vector(2))",
        "create table copy like places",
        "insert into places values (1, to_vector('[1, -2]')), (2, null)");
    TableDelta.merge(table("places"), table("copy")).run();
    assertThat(read("copy")).containsExactly("1|0x0000803f000000c0", "2|null");
    assertThatThrownBy(() -> read("(select v from places)")).hasMessageContaining("VECTOR");
  }

  private static String asMySql(String url) {
    return url.replace("jdbc:mariadb:", "jdbc:mysql:").replace(Servers.UNENCRYPTED, "");
  }
}
