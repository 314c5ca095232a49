package io.tabledelta.connectors.dimension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tabledelta.Merge;
import io.tabledelta.TableDelta;
import io.tabledelta.connectors.location.Tables;
import io.tabledelta.result.ChangeKind;
import io.tabledelta.result.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A load skips the rules for rows that equal their source. These are the ones that it must not
 * skip, each among many that it may, and behind earlier versions that are dropped.
 */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class EqualRowsTest extends Warehouse {
  private static final int KEYS = 600;

  @Parameter boolean isShuffled;

  private final List<String> rows =
      new ArrayList<>(IntStream.rangeClosed(1, KEYS).mapToObj(k -> k + ",v" + k + ",,").toList());

  @BeforeEach
  void fill() throws SQLException {
    sql(
        """
        create table d (sk integer primary key, k int, v text, n int, gone text, early boolean default 0,
          marked boolean default 0, valid_from date, valid_to date)""");
    sql(
        """
        insert into d (k, v, valid_from, valid_to)
        with recursive n(i) as (select 1 union all select i + 1 from n where i < %d)
        select i, 'earlier', '2023-01-01', '2024-01-01' from n where i %% 7 = 0
        union all select i, 'v' || i, '2024-01-01', '9999-12-31' from n order by 1, 3"""
            .formatted(KEYS));
  }

  private Merge merge() throws IOException {
    if (isShuffled) {
      Collections.shuffle(rows, new Random(1));
    }
    return TableDelta.merge(source("k,v,n,gone", rows.stream()), dimension())
        .key("k")
        .type2("v")
        .asOf("2024-06-01");
  }

  private static void assertOnly(ChangeKind kind, Summary summary) {
    assertThat(summary.count(kind)).isOne();
    assertThat(summary.count(ChangeKind.UNCHANGED)).isEqualTo(KEYS - 1);
  }

  @Test
  void aRowThatHasEndedReturns() throws Exception {
    sql("update d set valid_to = '2024-02-01' where k = 300");
    assertOnly(ChangeKind.NEW, merge().run());
    assertThat(sql("select k from d where valid_from = '2024-06-01'")).containsExactly("300");
  }

  @Test
  void aMarkIsCleared() throws Exception {
    sql("update d set marked = 1 where k = 300");
    assertOnly(ChangeKind.NEW, merge().onMissing("flag:marked").run());
    assertThat(sql("select k from d where marked")).isEmpty();
  }

  @Test
  void anInferredMemberIsFilled() throws Exception {
    sql("update d set early = 1 where k = 300");
    assertOnly(ChangeKind.CHANGED_TYPE1, merge().inferred("early").run());
    assertThat(sql("select k from d where early")).isEmpty();
  }

  @Test
  void anOpenEndUnlikeTheOthersStopsTheLoad() throws Exception {
    sql("update d set valid_to = '9999-01-01' where k = 300");
    assertThatThrownBy(merge()::run).hasMessageContainingAll("k = \"300\"", "9999-01-01");
  }

  @Test
  void aValueThatDoesNotParseIsNotTheStoredNull() throws Exception {
    rows.set(299, "300,v300,many,");
    assertThatThrownBy(merge()::run).hasMessageContainingAll("k = \"300\"", "many");
  }

  @Test
  void aValueIsCheckedThoughNoneIsCompared() throws Exception {
    rows.set(299, "300,v300,many,");
    Merge merge = TableDelta.merge(source("k,v,n,gone", rows.stream()), dimension()).key("k");
    assertThatThrownBy(merge.type2("*").untracked("v", "n", "gone")::run)
        .hasMessageContainingAll("k = \"300\"", "many");
  }

  @Test
  void aSourceRowCanSayThatItIsDeleted() throws Exception {
    sql("update d set gone = 'yes' where k = 300");
    rows.set(299, "300,v300,,yes");
    assertOnly(ChangeKind.DELETED, merge().partial().deletedWhen("gone", "yes").run());
  }

  @Test
  void aPartialLoadMayDeleteAShareOfItsOwnKeys() throws Exception {
    rows.subList(10, KEYS).clear();
    rows.set(0, "1,v1,,yes");
    rows.set(1, "2,v2,,yes");
    Merge merge = merge().partial().deletedWhen("gone", "yes").onMissing("expire");
    assertThatThrownBy(merge.maxDeletes("19%")::run).hasMessageContaining("2 keys");
    assertThat(merge.maxDeletes("20%").run().count(ChangeKind.DELETED)).isEqualTo(2);
  }

  @Test
  void aWholeLoadMayDeleteAShareOfTheLiveKeys() throws Exception {
    sql("update d set valid_to = '2024-02-01' where k > 500 and valid_from = '2024-01-01'");
    rows.subList(450, KEYS).clear();
    Merge merge = merge().onMissing("expire");
    assertThatThrownBy(merge.maxDeletes("9.9%")::run).hasMessageContaining("50 keys");
    assertThat(merge.maxDeletes("10%").run().count(ChangeKind.DELETED)).isEqualTo(50);
  }

  @Test
  void rowsStayInPlaceWhenSpecialMembersAreTakenOut() throws Exception {
    String members = Files.writeString(folder.resolve("m.csv"), "k,v\n5,v5\n").toString();
    rows.remove(4);
    Summary summary = merge().specialMembers(Tables.open(members)).run();
    assertThat(summary.count(ChangeKind.UNCHANGED)).isEqualTo(KEYS - 1);
    assertThat(summary.written()).isEqualTo(new Summary.Written(0, 0, 0));
  }
}
