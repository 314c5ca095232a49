package io.tabledelta.keymap;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InferenceTest {
  private static final String INFER =
      " --keymap dim.keymap --at day --on-unknown infer --into dw.db#d --inferred guess";

  private Workspace work;

  @BeforeEach
  void publish(@TempDir Path folder) throws Exception {
    work = new Workspace(folder);
    work.sqlite(
        "create table d (sk integer primary key, id integer, team text, since date, until date, live text, guess boolean)",
        "insert into d values (1, 7, 'red', '2024-01-01', '9999-12-31', 'Y', 0), (2, 8, 'red', '2024-01-01', '2024-02-01', 'N', 0)");
    work.succeed(
        "keymap dw.db#d -k id --valid-from since --valid-to until --current live=Y/N --to dim.keymap");
  }

  @Test
  void addsEachMissingKeyOnceHoweverOftenItRuns() throws Exception {
    work.write(
        "facts.csv", "id,day", "9,2024-01-05", "7,2024-01-05", "9.0,2023-01-05", "10,2024-01-05");

    for (int added : new int[] {2, 0}) {
      assertThat(
              work.succeed(
                  "lookup facts.csv --to keyed.csv --json --stamp-insert team=unknown" + INFER))
          .contains("\"inferred\" : " + added);
      assertThat(work.lastColumn("keyed.csv")).containsExactly("3", "1", "3", "4");
      assertThat(work.sqlite("select * from d where sk > 2"))
          .containsExactly(
              "3|9|unknown|1900-01-01|9999-12-31|Y|1", "4|10|unknown|1900-01-01|9999-12-31|Y|1");
    }
  }

  @Test
  void aLaterLoadFillsTheMemberInPlace() throws Exception {
    work.write("facts.csv", "id,day", "9,2024-01-05");
    work.write("staff.csv", "id,team", "9,blue");

    work.succeed("lookup facts.csv --to keyed.csv" + INFER);
    work.succeed(
        "merge staff.csv --into dw.db#d -k id --type2 team --valid-from since --valid-to until --current live=Y/N --inferred guess");
    work.succeed("lookup facts.csv --to keyed.csv" + INFER);

    assertThat(work.sqlite("select sk, team, guess from d where id = 9"))
        .containsExactly("3|blue|0");
    assertThat(work.lastColumn("keyed.csv")).containsExactly("3");
  }

  @Test
  void lookupsThatRaceAgreeOnTheKeys() throws Exception {
    work.write("facts.csv", "id,day", "9,2024-01-05", "10,2024-01-05");
    List<Callable<String>> lookups =
        IntStream.range(0, 4)
            .<Callable<String>>mapToObj(
                i -> () -> work.succeed("lookup facts.csv --to keyed" + i + ".csv" + INFER))
            .toList();

    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<String> lookup : threads.invokeAll(lookups)) {
        assertThat(lookup.get()).contains("Wrote 2 facts");
      }
    }

    assertThat(work.sqlite("select sk, id, guess from d where sk > 2"))
        .containsExactly("3|9|1", "4|10|1");
    for (int i = 0; i < lookups.size(); i++) {
      assertThat(work.lastColumn("keyed" + i + ".csv")).containsExactly("3", "4");
    }
  }

  @Test
  void aFactThatNoMemberCouldServeStopsTheRunBeforeAnyIsAdded() throws Exception {
    Map<String, String> faults =
        Map.of(
            "8,2024-03-01", "no version at 2024-03-01",
            ",2024-03-01", "NULL key",
            "10,", "no time",
            "10,1850-01-01", "--first-valid-from",
            "x,2024-03-01", "rolled back");
    for (Map.Entry<String, String> fault : faults.entrySet()) {
      work.write("facts.csv", "id,day", "9,2024-01-05", fault.getKey());

      assertThat(work.fail("lookup facts.csv --to keyed.csv" + INFER)).contains(fault.getValue());
      assertThat(work.sqlite("select count(*) from d")).containsExactly("2");
      assertThat(work.folder().resolve("keyed.csv")).doesNotExist();
    }
  }

  @Test
  void aFileDimensionTakesMembersToo() throws Exception {
    work.publish("--key-ignore-case --inferred guess", "sk,id,guess", "1,ab,false");
    work.write("facts.csv", "code", "AB", "cd", "CD");

    work.succeed(
        "lookup facts.csv -k code --keymap dim.keymap --to keyed.csv --on-unknown infer --into dim.csv");

    assertThat(work.read("dim.csv")).containsExactly("sk,id,guess", "1,ab,false", "2,cd,true");
    assertThat(work.lastColumn("keyed.csv")).containsExactly("1", "2", "2");
  }
}
